package dev.pool.internal.base;

import dev.pool.PoolSettings;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Makes threads that take their group and class loader from whoever built the pool, and nothing
 * from whoever happens to cause their start.
 */
public final class Threads {
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private volatile ThreadGroup group = Thread.currentThread().getThreadGroup();

  public ThreadFactory forWorkers(PoolSettings settings, @Nullable ThreadFactory custom) {
    if (custom != null) {
      return task -> withoutCallersLoader(custom.newThread(task));
    }
    AtomicLong number = new AtomicLong();
    ThreadFactory virtual = settings.virtualThreads() ? virtualFactory() : null;
    return task -> {
      String name = settings.threadNamePrefix() + number.incrementAndGet();
      if (virtual == null) {
        return platform(task, name, settings.daemon(), settings.threadPriority());
      }
      Thread thread = virtual.newThread(task);
      thread.setName(name);
      thread.setContextClassLoader(loader);
      return thread;
    };
  }

  /** Returns a factory for the pool's helpers, whose names do not look like a worker's. */
  public ThreadFactory forHelper(String role, String pool) {
    return task -> platform(task, role + "(" + pool + ")", true, Thread.NORM_PRIORITY);
  }

  private Thread platform(Runnable task, String name, boolean daemon, int priority) {
    Thread thread = inLiveGroup(task, name);
    thread.setDaemon(daemon);
    setPriority(thread, priority);
    thread.setContextClassLoader(loader);
    return thread;
  }

  /** Java 17 destroys a daemon group when its last thread ends. */
  private Thread inLiveGroup(Runnable task, String name) {
    for (ThreadGroup tried = group; ; tried = tried.getParent(), group = tried) {
      try {
        return new Thread(tried, task, name, 0, false);
      } catch (IllegalThreadStateException destroyed) {
        // Its parent is next. The root group never ends.
      }
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // It is the user's setting.
  private static void setPriority(Thread thread, int priority) {
    thread.setPriority(priority);
  }

  private @Nullable Thread withoutCallersLoader(@Nullable Thread thread) {
    if (thread != null
        && thread.getContextClassLoader() == Thread.currentThread().getContextClassLoader()) {
      thread.setContextClassLoader(loader);
    }
    return thread;
  }

  private static ThreadFactory virtualFactory() {
    try {
      Class<?> type = Class.forName("java.lang.Thread$Builder");
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      type.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(builder, false);
      return (ThreadFactory) type.getMethod("factory").invoke(builder);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This Java has no virtual threads.", e);
    }
  }
}
