package dev.pool.internal.queue;

import org.jspecify.annotations.Nullable;

/**
 * Something that remembers where it waits, so that it can be taken out without a search. The fields
 * are only hints: whoever removes an entry checks them against the container, under its lock.
 */
public abstract class Entry {
  @Nullable Object place;
  int slot;

  protected Entry() {}
}
