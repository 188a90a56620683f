package dev.pool.internal.task;

/** A keyed job's place in the line of its key. Only whoever keeps the lines looks inside. */
public interface Turn {
  /** Whether any other task is in its line. */
  boolean holdsOthersUp();
}
