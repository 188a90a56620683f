package dev.pool.internal.task;

import dev.pool.internal.sync.Entry;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** The task that an executor gets for an asynchronous stage of one of our futures. */
abstract class Step extends Entry implements Runnable, AsynchronousCompletionTask {
  private static final AtomicReferenceFieldUpdater<Step, @Nullable Runnable> CARRIER =
      AtomicReferenceFieldUpdater.newUpdater(Step.class, Runnable.class, "carrier");

  /** Let go once used, since a finished stage keeps its step. */
  private @Nullable Runnable work;

  /** What a queue holds for it: itself, or what wraps it. Null unless it waits for a thread. */
  volatile @Nullable Runnable carrier;

  static void noteCarrier(Runnable task, Runnable carrier) {
    if (task instanceof Step step) {
      CARRIER.lazySet(step, carrier);
    }
  }

  /** Called once, when the stage is ready to run. */
  final void beginWait(Runnable ready) {
    work = ready;
    carrier = this;
  }

  /** Ends the stage, with the reason, because a pool has given this task back. */
  final void abandon(String why) {
    carrier = null;
    work = null;
    endStage(why);
  }

  abstract void endStage(String why);

  @Override
  public final void run() {
    CARRIER.lazySet(this, null);
    Runnable ready = work;
    work = null;
    if (ready != null) {
      ready.run();
    }
  }
}
