package dev.pool;

import org.jspecify.annotations.Nullable;

/**
 * Hears what a pool does. Whatever a method throws goes to the pool's failure handler and changes
 * nothing else: the task still runs and the pool still terminates.
 */
public interface PoolListener {
  /** Called on the worker before a task: the one given to {@code execute}, or a submit's future. */
  default void beforeExecute(Thread thread, Runnable task) {}

  /** Called on the worker after a task, with what it threw, also if it was submitted. */
  default void afterExecute(Runnable task, @Nullable Throwable failure) {}

  /** Called once, when the pool stops accepting tasks. */
  default void onShutdown() {}

  /** Called once, after the last task and before {@code awaitTermination} returns. */
  default void terminated() {}
}
