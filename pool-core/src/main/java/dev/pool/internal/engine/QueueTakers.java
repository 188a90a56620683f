package dev.pool.internal.engine;

import dev.pool.internal.queue.UserQueue;
import org.jspecify.annotations.Nullable;

/** Idle workers that wait inside a user's queue, which wakes them itself. */
final class QueueTakers implements IdleWorkers {
  private final Engine engine;
  private final UserQueue queue;

  QueueTakers(Engine engine, UserQueue queue) {
    this.engine = engine;
    this.queue = queue;
  }

  @Override
  public @Nullable Runnable await(Worker worker) {
    Thread.interrupted();
    Config config = engine.config;
    long keepAlive = engine.dispatch.keepAlive();
    long since = System.nanoTime();
    Runnable task =
        queue.take(
            keepAlive,
            () -> {
              engine.blocked.signal();
              return config == engine.config && !engine.dispatch.mustLeave(engine.runState.word());
            });
    worker.timedOut = task == null && System.nanoTime() - since >= keepAlive;
    return task;
  }

  @Override
  public boolean stepAside(Worker worker) {
    return false;
  }

  @Override
  public boolean wakeOne() {
    // With the pool at its size there is nobody to start, so the answer makes no difference.
    return engine.runState.workers() >= engine.config.willingSize || count() > 0;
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
    return count() > queue.size() && engine.admission.enqueue(task, 0);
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
