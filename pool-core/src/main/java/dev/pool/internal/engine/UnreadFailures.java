package dev.pool.internal.engine;

import dev.pool.TaskContext;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Failures of futures that nobody has read. Each is reported once: when its future is collected,
 * when the pool terminates, or when it is the oldest of too many.
 */
final class UnreadFailures {
  /** What to call on reading a failure that is not held. */
  static final Runnable NOTHING = () -> {};

  private static final int MOST_HELD = 16_384;

  private static @Nullable Cleaner cleaner;

  private final Engine engine;

  // Guarded by this. A failure is in at most one set, and whoever removes it decides its fate.
  private final Set<Held> reachable = new LinkedHashSet<>();
  private final Set<Held> collected = new LinkedHashSet<>();
  private boolean draining;
  private boolean closed;

  UnreadFailures(Engine engine) {
    this.engine = engine;
  }

  /**
   * Started by the first unread failure in the JVM. A class initializer would not do: one that
   * meets a full heap fails for good.
   */
  private static synchronized Cleaner cleaner() {
    if (cleaner == null) {
      cleaner = Cleaner.create();
    }
    return cleaner;
  }

  private final class Held {
    final Thread thread = Thread.currentThread();
    final Thread.UncaughtExceptionHandler handler = engine.failures.handlerOf(thread);
    final Throwable failure;
    final @Nullable TaskContext context;
    Cleaner.@Nullable Cleanable registration;

    Held(Throwable failure, @Nullable TaskContext context) {
      this.failure = failure;
      this.context = context;
    }

    void unregister() {
      if (registration != null) {
        registration.clean();
      }
    }

    void report() {
      unregister();
      engine.failures.report(handler, thread, failure, context);
    }
  }

  /** Holds a future's failure, and returns what to call when it is read. */
  Runnable hold(Object future, Throwable failure, @Nullable TaskContext context) {
    Held held = new Held(failure, context);
    Held overdue;
    synchronized (this) {
      held.registration = cleaner().register(future, () -> futureCollected(held));
      reachable.add(held);
      boolean tooMany = closed || reachable.size() + collected.size() > MOST_HELD;
      overdue = tooMany ? takeOldest(collected.isEmpty() ? reachable : collected) : null;
    }
    if (overdue != null) {
      overdue.report();
    }
    return () -> {
      if (Readers.getOnlyLooks()) {
        return;
      }
      synchronized (this) {
        reachable.remove(held);
        collected.remove(held);
      }
      held.unregister();
    };
  }

  private synchronized void futureCollected(Held held) {
    if (reachable.remove(held)) {
      collected.add(held);
      if (!draining) {
        draining = true;
        // The hold makes termination wait for a report that has left the sets.
        engine.notifier.post(() -> engine.lifecycle.holding(this::reportCollected));
      }
    }
  }

  private void reportCollected() {
    for (Held held = nextCollected(); held != null; held = nextCollected()) {
      held.report();
    }
  }

  private synchronized @Nullable Held nextCollected() {
    Held held = takeOldest(collected);
    draining = held != null;
    return held;
  }

  private static @Nullable Held takeOldest(Set<Held> set) {
    Iterator<Held> oldestFirst = set.iterator();
    if (!oldestFirst.hasNext()) {
      return null;
    }
    Held held = oldestFirst.next();
    oldestFirst.remove();
    return held;
  }

  /** Reports all that is held, and from now on every failure at once. */
  void close() {
    List<Held> rest = new ArrayList<>();
    synchronized (this) {
      closed = true;
      rest.addAll(collected);
      rest.addAll(reachable);
      collected.clear();
      reachable.clear();
    }
    rest.forEach(Held::report);
  }
}
