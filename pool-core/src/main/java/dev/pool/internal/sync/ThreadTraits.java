package dev.pool.internal.sync;

import org.jspecify.annotations.Nullable;

/** The current thread's class loader, name and priority, kept so that it can get them back. */
public final class ThreadTraits {
  private final Thread thread = Thread.currentThread();
  private final @Nullable ClassLoader loader = thread.getContextClassLoader();
  private final String name = thread.getName();
  private final int priority = thread.getPriority();

  /** Undoes what the user's code has changed. */
  @SuppressWarnings({"ReferenceEquality", "ThreadPriorityCheck"})
  public void restore() {
    if (thread.getContextClassLoader() != loader) {
      thread.setContextClassLoader(loader);
    }
    if (thread.getName() != name) {
      thread.setName(name);
    }
    if (thread.getPriority() != priority) {
      thread.setPriority(priority);
    }
  }
}
