package dev.pool.internal.sync;

/** The thread that made it, as an item of a {@link Chain}. */
public final class ThreadLink extends Chain.Link {
  public final Thread thread = Thread.currentThread();
}
