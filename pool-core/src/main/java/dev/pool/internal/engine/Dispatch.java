package dev.pool.internal.engine;

import static dev.pool.internal.engine.RunState.isRunning;
import static dev.pool.internal.engine.RunState.isStopped;
import static dev.pool.internal.engine.RunState.workers;

import org.jspecify.annotations.Nullable;

/** What a worker does between tasks: take the next one, wait for one, or leave the pool. */
final class Dispatch {
  /** How often the last worker of a scheduler looks whether its timers are gone, at most. */
  private static final long LAST_WORKER_PATIENCE = 1_000_000_000;

  private final Engine engine;

  Dispatch(Engine engine) {
    this.engine = engine;
  }

  /** Returns the next task, or null once the worker has been taken off the count. */
  @Nullable Runnable nextTask(Worker worker) {
    if (!mustLeave(engine.runState.word())) {
      Runnable task = engine.queue.poll();
      if (task != null) {
        engine.blocked.signal();
        return task;
      }
    }
    return search(worker);
  }

  /** The same by the slower way, which wakes the next worker if more tasks wait. */
  @Nullable Runnable search(Worker worker) {
    while (true) {
      long word = engine.runState.word();
      boolean retires = worker.timedOut && mayRetire(word);
      if (mustLeave(word) || retires) {
        if (engine.runState.changeWorkers(word, -1) && !staysAfterAll()) {
          return null;
        }
        worker.timedOut &= !engine.queue.hasTask();
        continue;
      }
      worker.timedOut = false;
      Runnable task = engine.idle.await(worker);
      if (task != null) {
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
