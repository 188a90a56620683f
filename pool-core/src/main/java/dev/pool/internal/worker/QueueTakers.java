package dev.pool.internal.worker;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.internal.base.Config;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.UserQueue;
import org.jspecify.annotations.Nullable;

/** Idle workers that wait inside a user's queue, which wakes them itself. */
public final class QueueTakers implements IdleWorkers {
  private final RunState runState;
  private final UserQueue queue;
  private final Retirement retirement;
  private final BlockedCallers blocked;

  public QueueTakers(
      RunState runState, UserQueue queue, Retirement retirement, BlockedCallers blocked) {
    this.runState = runState;
    this.queue = queue;
    this.retirement = retirement;
    this.blocked = blocked;
  }

  @Override
  public @Nullable Runnable await(Worker worker) {
    Thread.interrupted();
    Config config = runState.config();
    long keepAlive = retirement.keepAlive(worker);
    long since = System.nanoTime();
    long longestSleep = retirement.longestSleep();
    Runnable task =
        queue.take(
            Math.min(keepAlive, longestSleep),
            () -> {
              blocked.signal();
              return config == runState.config()
                  && !retirement.mustWake()
                  && (longestSleep != FOREVER || retirement.longestSleep() == FOREVER);
            });
    worker.berth.timedOut = task == null && System.nanoTime() - since >= keepAlive;
    return task != null || retirement.mustLeave(runState.word()) ? task : queue.poll();
  }

  @Override
  public boolean stepAside(Worker worker) {
    return false;
  }

  @Override
  public boolean wakeOne() {
    // With the pool at its size there is nobody to start, so the answer makes no difference.
    return runState.workers() >= runState.config().willingSize || count() > 0;
  }

  @Override
  public void wakeAll() {
    queue.wakeTakers();
  }

  @Override
  public void wakeToLeave() {
    wakeAll();
  }

  @Override
  public boolean handOff(Runnable task) {
    return false;
  }

  @Override
  public void handOffQueued() {}

  @Override
  public boolean waitsInQueue() {
    return count() > queue.size();
  }

  /** Some queues refuse with room to spare, to make the pool grow. */
  @Override
  public boolean worthWaitingFor() {
    return queue.remainingCapacity() == 0;
  }

  @Override
  public int count() {
    return queue.takerCount();
  }
}
