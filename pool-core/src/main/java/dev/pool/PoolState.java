package dev.pool;

/**
 * The life of a pool. It only ever moves down this list, and may skip {@link #SHUTDOWN} or {@link
 * #STOP}.
 */
public enum PoolState {
  /** Accepts and runs tasks. */
  RUNNING,
  /** Refuses new tasks and runs the accepted ones. */
  SHUTDOWN,
  /** Refuses new tasks, has given back the waiting ones and has interrupted the running ones. */
  STOP,
  /** No worker is left; unread failures are being reported and the listeners told. */
  TIDYING,
  /** Finished. */
  TERMINATED
}
