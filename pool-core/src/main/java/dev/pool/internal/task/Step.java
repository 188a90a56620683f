package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The trace of an asynchronous stage. To the JDK it is the stage's executor, and to the real
 * executor the task, so that a stage costs one object more and not three.
 */
final class Step extends Trace implements Executor, Runnable, AsynchronousCompletionTask {
  private static final AtomicReferenceFieldUpdater<Step, @Nullable Runnable> CARRIER =
      AtomicReferenceFieldUpdater.newUpdater(Step.class, Runnable.class, "carrier");

  // Each is let go once used, since a finished stage keeps this.
  private @Nullable Executor executor;
  private @Nullable Runnable work;

  /** What a queue holds for it: itself, or what wraps it. Null unless it waits for a thread. */
  volatile @Nullable Runnable carrier;

  /** Why a pool has given it back. */
  private volatile @Nullable String abandoned;

  Step(Executor executor) {
    this.executor = requireNonNull(executor, "executor");
  }

  static void noteCarrier(Runnable task, Runnable carrier) {
    if (task instanceof Step step) {
      CARRIER.lazySet(step, carrier);
    }
  }

  /** The JDK calls this at most once, when the stage is ready to run. */
  @Override
  public void execute(Runnable ready) {
    Executor real = requireNonNull(executor);
    executor = null;
    work = ready;
    carrier = this;
    tellWatchers();
    real.execute(this);
  }

  @Override
  public void run() {
    CARRIER.lazySet(this, null);
    Runnable ready = work;
    work = null;
    if (ready != null) {
      ready.run();
    }
  }

  @Override
  <U extends @Nullable Object> CompletableFuture<U> on(CompletableFuture<U> derived) {
    super.on(derived);
    endIfAbandoned(); // It may have been given back before its stage was known.
    return derived;
  }

  @Override
  @Nullable TracedFuture<?> tell(NestedWait wait, boolean vital) {
    if (carrier != null) {
      wait.needs(this, vital);
    }
    return super.tell(wait, vital);
  }

  /** Ends the stage, with the reason, because a pool has given this task back. */
  void abandon(String why) {
    carrier = null;
 abandoned = why;
    endIfAbandoned();
  }

  private void endIfAbandoned() {
    CompletableFuture<?> known = stage;
    String reason = abandoned;
    if (known != null && reason != null) {
      Stage.drop(known, reason);
    }
  }
}
