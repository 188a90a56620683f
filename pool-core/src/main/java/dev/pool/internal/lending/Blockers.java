package dev.pool.internal.lending;

import dev.pool.internal.task.Activity;
import dev.pool.internal.worker.Worker;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool.ManagedBlocker;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tells from the outside what a worker's thread is waiting for. */
final class Blockers {
  private Blockers() {}

  /** Whether its task does nothing until a future or a latch lets it go on. */
  static boolean awaitsResult(Worker worker) {

    Wait told = Wait.of(worker);
    if (told != null) {
      return !told.isOver();
    }
    Object blocker = blockerOf(worker);
    Class<?> home = blocker == null ? null : blocker.getClass().getNestHost();
    // A thread that has been released keeps its blocker until it has a processor again.
    if (blocker instanceof ManagedBlocker signaller && home == CompletableFuture.class) {
      // It would take an interrupt of this thread for one of the waiter.
      return !Thread.currentThread().isInterrupted() && !signaller.isReleasable();
    }
    if (blocker != null && home == CountDownLatch.class) {
      return !blocker.toString().contains("State = 0,");
    }
    return blocker instanceof Future<?> future && !future.isDone();
  }

  /** Whether that is a latch, which any task may count down. */
  static boolean awaitsLatch(Worker worker) {
    Object blocker = blockerOf(worker);
    return blocker != null && blocker.getClass().getNestHost() == CountDownLatch.class;
  }

  /** Whether it waits for anything that only another thread can bring about. */
  static boolean isHeldUp(Worker worker) {
    Thread thread = worker.thread();
    Thread.State state = thread == null ? null : thread.getState();
    return worker.awaitsPlace
        || awaitsResult(worker)
        || (Wait.of(worker) == null
            && Activity.isRunning(worker.phase())
            && (state == Thread.State.WAITING || state == Thread.State.BLOCKED));
  }

  private static @Nullable Object blockerOf(Worker worker) {
    Thread thread = worker.thread();
    return thread == null ? null : LockSupport.getBlocker(thread);
  }
}
