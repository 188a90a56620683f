package dev.pool.internal.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.DropReason;
import dev.pool.PoolState;
import dev.pool.internal.admission.Backlog;
import dev.pool.internal.base.Holds;
import dev.pool.internal.base.Listeners;
import dev.pool.internal.base.RunState;
import dev.pool.internal.lending.Lending;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Headroom;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.worker.BlockedCallers;
import dev.pool.internal.worker.IdleWorkers;
import dev.pool.internal.worker.Retirement;
import dev.pool.internal.worker.Workers;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Takes a pool from running to terminated. */
public final class Lifecycle {
  private final RunState runState;
  private final TaskQueue queue;
  private final Backlog backlog;
  private final IdleWorkers idle;
  private final Workers workers;
  private final Retirement retirement;
  private final BlockedCallers blocked;
  private final Holds holds;
  private final Listeners listeners;
  private final Lending lending;
  private final Notifier notifier;
  private final Runnable tidyUp;
  private final CountDownLatch terminated = new CountDownLatch(1);
  private volatile @Nullable Thread tidier;

  /** {@code tidyUp} is the last thing that the pool does. It must not throw. */
  Lifecycle(
      RunState runState,
      TaskQueue queue,
      Backlog backlog,
      IdleWorkers idle,
      Workers workers,
      Retirement retirement,
      BlockedCallers blocked,
      Holds holds,
      Listeners listeners,
      Lending lending,
      Notifier notifier,
      Runnable tidyUp) {
    this.runState = runState;
    this.queue = queue;
    this.backlog = backlog;
    this.idle = idle;
    this.workers = workers;
    this.retirement = retirement;
    this.blocked = blocked;
    this.holds = holds;
    this.listeners = listeners;
    this.lending = lending;
    this.notifier = notifier;
    this.tidyUp = tidyUp;
  }

  public void shutdown() {
    enter(PoolState.SHUTDOWN, () -> {});
  }

  /** Stops the pool; {@code dropWaiting} must be able to go on where an error has stopped it. */
  void stop(Runnable dropWaiting) {
    enter(PoolState.STOP, dropWaiting);
  }

  /** The hold keeps the pool from terminating before the futures have ended and listeners know. */
  private void enter(PoolState state, Runnable work) {
    Headroom.require();
    Runnable endFutures =
        () -> {
          work.run();
          backlog.stopRepeating(DropReason.SHUTDOWN);
        };
    Chore later =
        Chore.of(
            () -> {
              holds.during(endFutures);
              runState.releaseHold();
              tryTerminate();
            });
    holds.during(
        () -> {
          // The queue closes first: a worker that sees the new state and an empty queue may end.
          queue.close();
          boolean wasRunning = runState.advanceTo(state);
          blocked.signalAll();
          try {
            endFutures.run();
          } catch (VirtualMachineError noRoom) {
            runState.hold();
            notifier.retry(later);
            throw noRoom;
          } finally {
            announce(wasRunning);
          }
        });
  }

  private void announce(boolean wasRunning) {
    idle.wakeAll();
    lending.wakeSpares();
    if (wasRunning) {
      listeners.onShutdown();
    }
    if (queue.hasTask()) {
      workers.signal(); // A user's queue may have been filled behind the pool's back.
    }
  }

  /** Whether termination waits for this thread, though it is no worker. */
  boolean isHeldByCurrentThread() {
    return tidier == Thread.currentThread() || holds.isHeldByCurrentThread();
  }

  /** Called after anything that may have taken the last task, thread or hold from the pool. */
  void tryTerminate() {
    if (!retirement.isOutOfWork(runState.word())) {
      return;
    }
    if (!runState.beginTidying()) {
      idle.wakeToLeave();
      return;
    }
    tidier = Thread.currentThread();
    try {
      tidyUp.run();
    } finally {
      tidier = null;
      runState.advanceTo(PoolState.TERMINATED);
      terminated.countDown();
    }
  }

  public boolean awaitTermination(long patience) throws InterruptedException {
    Headroom.require();
    long deadline = Clock.in(patience);
    // With no worker left, nobody else would finish a shutdown that met a full heap.
    long pause = notifier.untilStandIn();
    while (pause < deadline - Clock.now()
        && runState.state() != PoolState.TERMINATED
        && !terminated.await(pause, NANOSECONDS)) {
      notifier.standIn();
      pause = notifier.untilStandIn();
    }
    return runState.state() == PoolState.TERMINATED
        || terminated.await(deadline - Clock.now(), NANOSECONDS);
  }
}
