package dev.pool;

/** The order in which waiting tasks start. */
public enum QueueOrder {
  /** By arrival. */
  FIFO,
  /** Higher priority first, then by arrival. A plain task has priority 0. */
  PRIORITY
}
