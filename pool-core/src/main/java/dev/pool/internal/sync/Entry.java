package dev.pool.internal.sync;

import org.jspecify.annotations.Nullable;

/**
 * Something that remembers where it waits, so that it can be taken out without a search. The fields
 * are only hints, and race on purpose: whoever removes an entry checks them against the container,
 * under its lock.
 */
public abstract class Entry {
  /** The part of a queue that has it, if any. */
  @Nullable Object holder;

  /**
   * Its index in whatever has it now: a queue's segment, a timer's bucket or the workers' roster.
   */
  int slot;

  protected Entry() {}
}
