package dev.pool.internal.base;

/** What a part tells the parts above it, without knowing them. No method throws. */
public interface PoolEvents {
  /** A task or thread has left, other than by a worker's poll, so another task may fit. */
  void placeFreed();

  /** The pool may have lost its last task, thread or hold. */
  void mayHaveDrained();

  /** The pool has work that should be watched. */
  void workArrived();
}
