package dev.pool.internal.task;

import dev.pool.TaskContext;
import dev.pool.internal.base.Failures;
import dev.pool.internal.base.Holds;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import java.lang.Thread.UncaughtExceptionHandler;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Failures of futures that nobody has read. Each is reported once: when its future is collected,
 * when the pool terminates, or when it is the oldest of too many. No method throws unless it says
 * so.
 */
public final class UnreadFailures {
  private static final int MOST_HELD = 16_384;

  private static @Nullable Cleaner cleaner;

  private final Failures failures;
  private final Notifier notifier;
  private final Chore reporting;

  // Guarded by this. A failure is in at most one chain, and whoever removes it decides its fate.
  private final Chain<Held> reachable = new Chain<>();
  private final Chain<Held> collected = new Chain<>();
  private boolean draining;
  private boolean closed;

  public UnreadFailures(Failures failures, Notifier notifier, Holds holds) {
    this.failures = failures;
    this.notifier = notifier;
    // The hold makes termination wait for a report that has left the chains.
    this.reporting = Chore.of(() -> holds.during(this::reportCollected));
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

  private final class Held extends Chain.Link implements HeldFailure {
    private final Thread thread = Thread.currentThread();
    private final UncaughtExceptionHandler handler = failures.handlerOf(thread);
    private final Throwable failure;
    private final @Nullable TaskContext context;
    private Cleaner.@Nullable Cleanable registration;
    private Chain<Held> chain = reachable;

    Held(Throwable failure, @Nullable TaskContext context) {
      this.failure = failure;
      this.context = context;
    }

    @Override
    public Throwable failure() {
      return failure;
    }

    @Override
    public void release() {
      synchronized (UnreadFailures.this) {
        chain.remove(this);
      }
      unregister();
    }

    void unregister() {
      if (registration != null) {
        registration.clean();
      }
    }

    void report() {
      unregister();
      failures.report(handler, thread, failure, context);
    }
  }

  /** Holds a future's failure. If there is no memory for that, it reports it and returns null. */
  public @Nullable HeldFailure hold(
      Object future, Throwable failure, @Nullable TaskContext context) {
    try {
      Held held = new Held(failure, context);
      synchronized (this) {
        held.registration = cleaner().register(future, () -> futureCollected(held));
        reachable.addLast(held);
      }
      return held;
    } catch (VirtualMachineError noRoom) {
      Thread thread = Thread.currentThread();
      failures.report(failures.handlerOf(thread), thread, failure, context);
      return null;
    }
  }

  /** Follows each hold, once the future has ended, so that no getter waits for the handler. */
  public void reportOverdue() {
    Held overdue;
    synchronized (this) {
      overdue = closed || reachable.size() + collected.size() > MOST_HELD ? takeOldest() : null;
    }
    if (overdue != null) {
      overdue.report();
    }
  }

  private synchronized @Nullable Held takeOldest() {
    return collected.size() > 0 ? collected.poll() : reachable.poll();
  }

  private synchronized void futureCollected(Held held) {
    if (held.chain == reachable && reachable.remove(held)) {
      held.chain = collected;
      collected.addLast(held);
      if (!draining) {
        draining = true;
        notifier.post(reporting);
      }
    }
  }

  private void reportCollected() {
    for (Held held = nextCollected(); held != null; held = nextCollected()) {
      held.report();
    }
  }

  private synchronized @Nullable Held nextCollected() {
    Held held = collected.poll();
    draining = held != null;
    return held;
  }

  /** Returns the failures that are held, which are then never reported. It may throw. */
  public List<Throwable> takeAll() {
    List<Throwable> taken = new ArrayList<>();
    for (Held held = takeOldest(); held != null; held = takeOldest()) {
      held.unregister();
      taken.add(held.failure);
    }
    return taken;
  }

  /** Reports all that is held, and from now on every failure at once. */
  public void close() {
    synchronized (this) {
      closed = true;
    }
    for (Held held = takeOldest(); held != null; held = takeOldest()) {
      held.report();
    }
  }
}
