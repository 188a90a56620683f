package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.sync.Headroom;
import dev.pool.internal.timer.Chore;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The job behind {@code submitCompletable}, and the future that is tied to it both ways. */
public final class CompletableJob<V extends @Nullable Object> extends Job<V> {
  private final Root<V> future;

  /** Completing a {@code CompletableFuture} allocates, so it may have to be tried again. */
  private final Chore completion =
      new Chore() {
        @Override
        protected void perform() {
          completeFuture();
        }
      };

  public CompletableJob(Owner owner, Callable<V> callable) {
    super(callable);
    future = new Root<>(owner, this);
  }

  public CompletableFuture<V> future() {
    return future;
  }

  @Override
  boolean hasDependents() {
    return future.hasStages || future.hasForeignDependents();
  }

  @Override
  @Nullable HeldFailure failsUnread(Throwable failure) {
    future.holdUnlessRead(failure);
    return null;
  }

  @Override
  protected void done() {
    if (!(isCancelled() && future.endsFromOutside)) {
      future.owner.seeThrough(completion);
    }
  }

  private void completeFuture() {
    Throwable failure = failure();
    if (failure != null) {
      future.failFromJob(failure);
    } else if (!isCancelled()) {
      future.completeFromJob(result());
    } else {
      Stage.drop(future, cancelMessage(cancelReason()));
    }
  }

  /** Returns the form in which {@code supplyAsync} hands a task's failure to dependent stages. */
  private static CompletionException wrap(Throwable failure) {
    if (failure instanceof CompletionException wrapped) {
      return wrapped;
    }
    String message;
    try {
      message = failure.toString();
    } catch (Throwable unprintable) {
      message = failure.getClass().getName();
    }
    return new CompletionException(message, failure);
  }

  /** Any completion from outside withdraws a job that still waits. */
  static final class Root<V extends @Nullable Object> extends Stage<V> {
    private final CompletableJob<V> job;
    private volatile boolean hasStages;

    /** The job has a failure that somebody must read or the handler must hear of. */
    private volatile boolean failed;

    private volatile boolean read;
    private volatile @Nullable HeldFailure held;

    /** Set before the job is cancelled, by a thread that then completes this future itself. */
    private boolean endsFromOutside;

    private Root(Owner owner, CompletableJob<V> job) {
      super(owner);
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
      CompletionException wrapped = wrap(failure);
      // As late as can be: a future made elsewhere attaches itself without a call that we see.
      if (isUnread() && hasForeignDependents()) {
        markRead();
      }
      if (!super.completeExceptionally(wrapped) && endsFromOutside && failed) {
        holdForGood(failure);
      } else if (hasGetters()) {
        markRead();
      }
    }

    // Readers do not count once the failure is displaced. Otherwise:
    //   worker:   fails the job, and sees that a stage will read the failure
    //   outsider: is too late to cancel the job, but completes this future first
    //   stage:    gets the outsider's value, and nobody hears of the failure
    private void holdForGood(Throwable failure) {
      release();
      owner.holdUnread(this, failure, job.context());
      failed = false;
      owner.reportOverdue();
    }

    private boolean isUnread() {
      return failed && !read;
    }

    private void holdUnlessRead(Throwable failure) {
      failed = true;
      if (read || hasStages || hasForeignDependents()) {
        read = true;
        return;
      }
      held = owner.holdUnread(this, failure, job.context());
      // Look again: a reader that came meanwhile found nothing to call.
      if (read || hasStages) {
        release();
      }
    }

    @Override
    void markRead() {
      if (!isDone() || isCompletedExceptionally()) {
        read = true;
        HeldFailure failure = held;
        if (failure != null) {
          failure.read();
        }
      }
    }

    private void release() {
      read = true;
      HeldFailure failure = held;
      if (failure != null) {
        failure.release();
      }
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
      if (!isSettingTimeout() && (!isUnread() || Readers.stageTakesOutcome())) {
        hasStages = true;
        markRead();
      }
      return super.newIncompleteFuture();
    }

    @Override
    public CompletionStage<V> minimalCompletionStage() {
      hasStages = true;
      markRead();
      return super.minimalCompletionStage();
    }

    /** A stage made elsewhere calls this, and takes an outcome that is there without attaching. */
    @Override
    public CompletableFuture<V> toCompletableFuture() {
      if (isUnread() && Readers.stageTakesOutcome()) {
        markRead();
      }
      return this;
    }

    private void withdraw(boolean interrupt) {
      endsFromOutside = true;
      job.cancelForUser(interrupt);
    }

    /** If the outsider's completion fails, the future ends as its job has. */
    private boolean endFromOutside(boolean interrupt, BooleanSupplier completion) {
      Headroom.require();
      withdraw(interrupt);
      try {
        return completion.getAsBoolean();
      } catch (VirtualMachineError noRoom) {
        if (job.isCancelled()) {
          owner.seeThrough(job.completion);
        }
        throw noRoom;
      }
    }

    private void obtrude(Runnable outcome) {
      endFromOutside(
          false,
          () -> {
            held = null; // Later readers do not get the job's failure.
            outcome.run();
            return true;
          });
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      return endFromOutside(mayInterruptIfRunning, () -> super.cancel(mayInterruptIfRunning));
    }

    @Override
    public boolean complete(V value) {
      return endFromOutside(false, () -> super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
      requireNonNull(failure, "failure");
      return endFromOutside(false, () -> super.completeExceptionally(failure));
    }

    @Override
    public void obtrudeValue(V value) {
      obtrude(() -> super.obtrudeValue(value));
    }

    @Override
    public void obtrudeException(Throwable failure) {
      requireNonNull(failure, "failure");
      obtrude(() -> super.obtrudeException(failure));
    }

    @Override
    public CompletableFuture<V> completeAsync(Supplier<? extends V> supplier, Executor executor) {
      requireNonNull(supplier, "supplier");
      return super.completeAsync(
          () -> {
            try {
              return supplier.get();
            } finally {
              withdraw(false);
            }
          },
          executor);
    }
  }
}
