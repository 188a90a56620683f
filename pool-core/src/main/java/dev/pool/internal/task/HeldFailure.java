package dev.pool.internal.task;

/** A failure that the handler will hear of, unless somebody reads it first. */
public interface HeldFailure {
  Throwable failure();

  /** Says that somebody is sure to get it. Never throws. */
  void release();

  /** The same for a getter, which may only be looking. */
  default void read() {
    if (!Readers.getOnlyLooks()) {
      release();
    }
  }
}
