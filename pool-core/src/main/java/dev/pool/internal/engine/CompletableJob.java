package dev.pool.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The job behind {@code submitCompletable}, and the future that is tied to it both ways. */
final class CompletableJob<V extends @Nullable Object> extends Job<V> {
  final Root<V> future;

  CompletableJob(Engine engine, Callable<V> callable) {
    super(callable);
    future = new Root<>(engine, this);
  }

  @Override
  boolean hasDependents() {
    return future.hasStages || future.hasForeignDependents();
  }

  @Override
  Runnable failsUnread(Throwable failure) {
    future.holdUnlessRead(failure);
    return UnreadFailures.NOTHING;
  }

  @Override
  protected void done() {
    Throwable failure = failure();
    if (failure != null) {
      future.failFromJob(failure);
    } else if (!isCancelled()) {
      future.completeFromJob(result());
    } else if (!future.endsFromOutside) {
      future.failFromJob(new CancellationException(cancelMessage(cancelReason())));
    }
  }

  /** Any completion from outside withdraws a job that still waits. */
  static final class Root<V extends @Nullable Object> extends Stage<V> {
    private final CompletableJob<V> job;
    private volatile boolean hasStages;
    private volatile boolean read;
    private volatile @Nullable Runnable onRead;

    /** Set before the job is cancelled, by a thread that then completes this future itself. */
    private boolean endsFromOutside;

    private Root(Engine engine, CompletableJob<V> job) {
      super(engine);
      this.job = job;
    }

    @Override
    @Nullable Runnable ownTask() {
      return job;
    }

    private void completeFromJob(V result) {
      super.complete(result);
    }

    private void failFromJob(Throwable failure) {
      super.completeExceptionally(failure);
      if (hasGetters()) {
        markRead();
      }
    }

    private void holdUnlessRead(Throwable failure) {
      if (read || hasStages || hasForeignDependents()) {
        return;
      }
      onRead = engine.unread.hold(this, failure, job.context());
      // Look again: a reader that came meanwhile found nothing to call.
      if (read || hasStages) {
        markRead();
      }
    }

    @Override
    void markRead() {
      if (!isDone() || isCompletedExceptionally()) {
        read = true;
        Runnable release = onRead;
        if (release != null) {
          release.run();
        }
      }
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
      if (!isSettingTimeout()) {
        hasStages = true;
        markRead();
      }
      return super.newIncompleteFuture();
    }

    @Override
    public CompletableFuture<V> toCompletableFuture() {
      markRead(); // It is how a stage made elsewhere attaches itself to this one.
      return this;
    }

    private void withdraw(boolean interrupt) {
      endsFromOutside = true;
      job.cancel(interrupt);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      withdraw(mayInterruptIfRunning);
      return super.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean complete(V value) {
      withdraw(false);
      return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
      requireNonNull(failure, "failure");
      withdraw(false);
      return super.completeExceptionally(failure);
    }

    @Override
    public void obtrudeValue(V value) {
      withdraw(false);
      super.obtrudeValue(value);
    }

    @Override
    public void obtrudeException(Throwable failure) {
      requireNonNull(failure, "failure");
      withdraw(false);
      super.obtrudeException(failure);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public CompletableFuture<V> completeAsync(Supplier<? extends V> supplier, Executor executor) {
      CompletableFuture.anyOf(this).whenComplete((result, failure) -> withdraw(false));
      return super.completeAsync(supplier, executor);
    }
  }
}
