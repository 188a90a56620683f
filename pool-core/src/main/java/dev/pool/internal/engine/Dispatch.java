package dev.pool.internal.engine;

import static dev.pool.internal.engine.RunState.isRunning;
import static dev.pool.internal.engine.RunState.isStopped;
import static dev.pool.internal.engine.RunState.workers;

import org.jspecify.annotations.Nullable;

/** What a worker does when it has no task at hand: wait for one, or leave the pool. */
final class Dispatch {
  /** How often the last worker of a scheduler looks whether its timers are gone, at most. */
  private static final long LAST_WORKER_PATIENCE = 1_000_000_000;

  private final Engine engine;

  Dispatch(Engine engine) {
    this.engine = engine;
  }

  /**
   * Returns a task, having woken the next worker if more wait; or null once this one is off the
   * count.
   */
  @Nullable Runnable search(Worker worker) {
    while (true) {
      long word = engine.runState.word();
      Runnable task = worker.handed;
      if (task == null && (mustLeave(word) || (worker.timedOut && mayRetire(word)))) {
        if (engine.runState.changeWorkers(word, -1) && !staysAfterAll()) {
          return null;
        }
        worker.timedOut &= !engine.queue.hasTask();
        continue;
      }
      worker.timedOut = false;
      if (task == null) {
        task = engine.idle.await(worker);
      }
      if (task != null) {
        worker.timedOut = false;
        engine.blocked.signal();
        engine.watch.wake();
        // Two callers may both have counted on this worker while it searched.
        if (engine.queue.hasTask()) {
          engine.workers.signal();
        }
        return task;
      }
    }
  }

  private boolean staysAfterAll() {
    // Look once more after leaving the count. Otherwise:
    //   worker: finds the queue empty and decides to retire
    //   caller: adds a task, sees a worker, starts none
    //   worker: ends, and the task waits for ever
    return engine.queue.hasTask() && engine.workers.reserve(engine.config.willingSize, false);
  }

  /** Whether a worker has to go, however long it has been idle. */
  boolean mustLeave(long word) {
    return workers(word) > engine.config.max
        || (!isRunning(word) && (isStopped(word) || engine.isDrained()));
  }

  /** A scheduler keeps one worker for its timers, which also keeps the JVM alive for them. */
  private boolean mayRetire(long word) {
    return engine.config.mayRetire(workers(word)) && (workers(word) > 1 || engine.isDrained());
  }

  /**
   * Returns how long a worker may idle now before it retires; {@code Long.MAX_VALUE} is for ever.
   */
  long keepAlive() {
    long word = engine.runState.word();
    Config config = engine.config;
    if (!config.mayRetire(workers(word))) {
      return Long.MAX_VALUE;
    }
    long keepAlive = Config.nanos(config.settings.keepAlive());
    return mayRetire(word) ? keepAlive : Math.max(keepAlive, LAST_WORKER_PATIENCE);
  }
}
