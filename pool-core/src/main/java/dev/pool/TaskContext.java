package dev.pool;

/**
 * Thread state, such as a logging context, captured where a task is submitted. The pool enters it
 * around the task and around any report of the task's failure, so it may be entered many times and
 * on any thread.
 *
 * @see PoolBuilder#context
 */
@FunctionalInterface
public interface TaskContext {
  /** Puts the captured state on the current thread. */
  Scope enter();

  /** One stay in a context. */
  @FunctionalInterface
  interface Scope extends AutoCloseable {
    /** Gives the thread back the state that it had before. */
    @Override
    void close();
  }
}
