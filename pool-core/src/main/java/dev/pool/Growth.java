package dev.pool;

/** When a pool starts threads beyond its core size. */
public enum Growth {
  /** Core threads, then the queue, then extra threads, then rejection. */
  QUEUE_FIRST,
  /** An idle thread, else a new one up to the maximum, then the queue, then rejection. */
  THREADS_FIRST,
  /**
   * As threads first, up to a limit that the pool finds itself, between the core size and the
   * maximum: the size beyond which more threads give no more throughput. It starts at 8, and {@link
   * PoolStats#limit} shows it.
   */
  ADAPTIVE
}
