package dev.pool.internal.timer;

import static dev.pool.internal.queue.BriefLock.FREE;

import dev.pool.internal.queue.BriefLock;
import dev.pool.internal.queue.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds alarms and hands them over in due order, never early. Its thread starts with the first
 * alarm and ends soon after the last.
 */
public final class Timer<A extends Entry & Alarm> {
  /** How long a helper thread outlives its work, so that a trickle does not start one each time. */
  static final long LINGER_NANOS = 2_000_000_000L;

  private static final int BATCH = 256;

  private final ThreadFactory threads;
  private final Consumer<List<A>> receiver;

  /** Held from taking a batch until it is handed over, which keeps the batches in order. */
  private final Object handOver = new Object();

  private final BriefLock lock = new BriefLock();

  // Guarded by the lock.
  private final TimerWheel<A> wheel = new TimerWheel<>();
  private @Nullable Thread thread;
  private boolean lingering;

  /** Whether a removal has emptied the wheel since the thread last looked. */
  private boolean ranEmpty;

  /** Whether the thread will look within the time of a linger, and so needs no word of that. */
  private boolean looksSoon;

  public final Inboxes<A> inboxes = new Inboxes<>(lock, wheel);

  /** The receiver gets the due alarms; it must be quick and run no code of the user's. */
  public Timer(ThreadFactory threads, Consumer<List<A>> receiver) {
    this.threads = threads;
    this.receiver = receiver;
  }

  /** Adds an alarm, unless the timer is closed. Throws if the thread cannot start. */
  public boolean add(A alarm) {
    long dueAt = alarm.dueAt();
    if (!inboxes.add(alarm)) {
      return false;
    }
    try {
      if (dueAt < inboxes.looksBy) {
        lookBy(dueAt);
      }
    } catch (RuntimeException | Error noThread) {
      if (remove(alarm)) {
        throw noThread;
      }
    }
    return true;
  }

  /** Sees to it that the thread looks at the alarms by this time. */
  private void lookBy(long time) {
    Thread sleeper;
    lock.lock();
    try {
      if (inboxes.closed || time >= inboxes.looksBy) {
        return;
      }
      if (thread == null) {
        Thread fresh = threads.newThread(this::serve);
        fresh.start();
        thread = fresh;
      }
      inboxes.looksBy = 0;
      sleeper = thread;
    } finally {
      lock.state = FREE;
    }
    wake(sleeper);
  }

  /** Removes an alarm, unless it has been taken to be handed over. */
  public boolean remove(A alarm) {
    // In the order in which alarms travel, so that one that moves meanwhile is not missed.
    return inboxes.remove(alarm) || removeFromWheel(alarm);
  }

  private boolean removeFromWheel(A alarm) {
    Thread sleeper = null;
    boolean removed;
    lock.lock();
    try {
      removed = wheel.remove(alarm);
      ranEmpty |= removed && wheel.size() == 0;
      if (ranEmpty && thread != null && !looksSoon && inboxes.looksBy > 0) {
        inboxes.looksBy = 0;
        sleeper = thread;
      }
    } finally {
      lock.state = FREE;
    }
    wake(sleeper);
    return removed;
  }

  private static void wake(@Nullable Thread sleeper) {
    if (sleeper != null) {
      LockSupport.unpark(sleeper);
    }
  }

  /** Hands over one batch of due alarms on this thread; returns whether there was one. */
  public boolean handOverDue() {
    synchronized (handOver) {
      long now = Clock.now();
      List<A> batch = new ArrayList<>();
      lock.lock();
      try {
        inboxes.emptyAll();
        while (batch.size() < BATCH) {
          A alarm = wheel.pollDue(now);
          if (alarm == null) {
            break;
          }
          batch.add(alarm);
        }
      } finally {
        lock.state = FREE;
      }
      if (!batch.isEmpty()) {
        survive(() -> receiver.accept(batch));
      }
      return !batch.isEmpty();
    }
  }

  /** Runs a step of a helper thread, which has to outlive whatever the step throws. */
  public static void survive(Runnable step) {
    try {
      step.run();
    } catch (Throwable failure) {
      Thread self = Thread.currentThread();
      self.getUncaughtExceptionHandler().uncaughtException(self, failure);
    }
  }

  private void serve() {
    long idleSince = 0;
    while (true) {
      if (handOverDue()) {
        continue;
      }
      long now = Clock.now();
      long wakeTime;
      lock.lock();
      try {
        // First, so that nobody counts on this thread while it decides. Otherwise:
        //   this thread: empties the inboxes, and finds nothing due soon
        //   caller:      adds an alarm, sees that this thread is awake, wakes nobody
        //   this thread: sleeps past that alarm
        inboxes.looksBy = Clock.NEVER;
        inboxes.emptyAll();
        if (wheel.size() == 0 && !lingering) {
          idleSince = now;
        }
        lingering = wheel.size() == 0;
        looksSoon = lingering || ranEmpty;
        ranEmpty = false;
        wakeTime =
            lingering
                ? idleSince + LINGER_NANOS
                : Math.min(wheel.nextDue(), looksSoon ? now + LINGER_NANOS : Clock.NEVER);
        if (inboxes.closed || (lingering && now >= wakeTime)) {
          thread = null;
          lingering = false;
          return;
        }
        inboxes.looksBy = wakeTime;
      } finally {
        lock.state = FREE;
      }
      Thread.interrupted();
      LockSupport.parkNanos(this, wakeTime - now);
    }
  }

  public int size() {
    lock.lock();
    try {
      inboxes.emptyAll();
      return wheel.size();
    } finally {
      lock.state = FREE;
    }
  }

  /** Returns the alarms held, in no order. */
  public List<A> snapshot() {
    lock.lock();
    try {
      inboxes.emptyAll();
      return wheel.snapshot();
    } finally {
      lock.state = FREE;
    }
  }

  /** Ends the thread, refuses later alarms and returns the remaining ones in due order. */
  public List<A> close() {
    List<A> rest;
    // A batch that is on its way arrives first, so that the caller finds it at the receiver.
    synchronized (handOver) {
      lock.lock();
      try {
        inboxes.closed = true;
        inboxes.emptyAll();
        rest = wheel.snapshot();
        rest.forEach(wheel::remove);
        wake(thread);
      } finally {
        lock.state = FREE;
      }
    }
    rest.sort(
        Comparator.<A>comparingLong(alarm -> alarm.dueAt())
            .thenComparingLong(alarm -> alarm.arrival()));
    return rest;
  }
}
