package dev.pool;

/** Why the pool gave up on a task without running it. */
public enum DropReason {
  /** The pool or the key was full, and the rejection policy discarded the newcomer. */
  DISCARDED,
  /** The rejection policy removed it from the queue to make room. */
  EVICTED,
  /** It waited longer than the queue timeout, or than the timeout of its view. */
  EXPIRED,
  /** Its future was cancelled, or completed from outside, while it waited. */
  CANCELLED,
  /** {@code shutdownNow} returned it, or a shutdown stopped a periodic task between two runs. */
  SHUTDOWN,
  /** The pool had no thread and, after several tries, could not start one. */
  NO_THREAD
}
