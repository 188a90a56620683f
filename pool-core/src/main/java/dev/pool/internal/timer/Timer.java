package dev.pool.internal.timer;

import static dev.pool.internal.sync.BriefLock.FREE;

import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Holds alarms and hands them over in due order, never early. An alarm travels one way, and is in
 * one place at a time:
 *
 * <pre>
 * its thread's inbox → the wheel → the batch → the receiver
 * </pre>
 *
 * <p>One with no delay goes straight to the receiver, once those before it have ({@link #addDue}).
 *
 * <p>A step that meets a full heap leaves the alarm where it was, and the thread tries again after
 * a pause. The thread starts with the first alarm. {@code looksBy} tells callers when it will next
 * look, so that only an earlier alarm wakes it. Between two looks it is:
 *
 * <ul>
 *   <li><b>asleep</b> until the next alarm is due. A removal that empties the wheel wakes it;
 *   <li><b>dozing</b> after such a removal, with new alarms there. It looks within a linger, so
 *       timeouts that are set and cancelled in turns wake it no more than that;
 *   <li><b>lingering</b> with no alarm. If none comes within a linger, it ends.
 * </ul>
 *
 * <p>On manual time there is no thread. Whoever moves the time calls {@link #handOverAll}.
 */
public final class Timer<A extends Entry & Alarm> {
  /** How long a helper thread outlives its work, so that a trickle does not start one each time. */
  static final long LINGER_NANOS = 2_000_000_000L;

  private static final int BATCH = 256;

  /** What {@link #planSleep} returns when the thread is to end. */
  private static final long END = Long.MIN_VALUE;

  /** Gets the due alarms. It must be quick and run no code of the user's. */
  public interface Receiver<A> {
    /** If this throws a {@code VirtualMachineError}, it gets the same alarm again. */
    void receive(A alarm);

    /** Follows each batch. It must not throw. */
    default void batchReceived() {}
  }

  private enum Rest {
    ASLEEP,
    DOZING,
    LINGERING
  }

  private final TimeSource time;
  private final ThreadFactory threads;
  private final Receiver<A> receiver;

  /** Held from taking a batch until it is handed over, which keeps the batches in order. */
  private final Object handOver = new Object();

  // Guarded by handOver.
  private final List<A> batch = new ArrayList<>();
  private int received;

  private final BriefLock lock = new BriefLock();

  // Guarded by the lock.
  private final TimerWheel<A> wheel = new TimerWheel<>();
  private @Nullable Thread thread;
  private Rest rest = Rest.ASLEEP;
  private long lingersUntil;

  /** Whether a removal has emptied the wheel since the thread last looked. */
  private boolean ranEmpty;

  public final Inboxes<A> inboxes;

  public Timer(ThreadFactory threads, Receiver<A> receiver) {
    this(TimeSource.REAL, threads, receiver);
  }

  public Timer(TimeSource time, ThreadFactory threads, Receiver<A> receiver) {
    // While time stands still, ties are the rule, and only a single inbox knows their order.
    this(time, threads, receiver, time instanceof TimeSource.Manual ? 1 : Inbox.COUNT);
  }

  Timer(TimeSource time, ThreadFactory threads, Receiver<A> receiver, int inboxCount) {
    boolean manual = time instanceof TimeSource.Manual;
    inboxes = new Inboxes<>(lock, wheel, inboxCount);
    inboxes.looksBy = manual ? 0 : Clock.NEVER; // No alarm is before 0, so none starts a thread.
    this.time = time;
    this.threads = threads;
    this.receiver = receiver;
  }

  /** Adds an alarm, unless the timer is closed. If it throws, the alarm is not here. */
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

  /** As {@link #add}, for an alarm that is due. The caller hands it over if it can. */
  public boolean addDue(A alarm) {
    return (time.isPassing() && handOverAtOnce(alarm)) || add(alarm);
  }

  private boolean handOverAtOnce(A alarm) {
    synchronized (handOver) {
      try {
        // A batch that an error has left, or a full one, may not be all that is due before it.
        if (inboxes.closed || !batch.isEmpty() || handOverBatch(alarm.dueAt()) == BATCH) {
          return false;
        }
        inboxes.number(alarm);
        deliver(alarm);
      } catch (VirtualMachineError noRoom) {
        return false;
      }
      receiver.batchReceived();
      return true;
    }
  }

  /** Sees to it that the thread looks at the alarms by this time. */
  private void lookBy(long dueAt) {
    Thread sleeper;
    lock.lock();
    try {
      if (inboxes.closed || dueAt >= inboxes.looksBy) {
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
    LockSupport.unpark(sleeper);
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
      if (ranEmpty && thread != null && rest == Rest.ASLEEP && inboxes.looksBy > 0) {
        inboxes.looksBy = 0;
        sleeper = thread;
      }
    } finally {
      lock.state = FREE;
    }
    LockSupport.unpark(sleeper);
    return removed;
  }

  /** Hands over what is due without waiting for the thread to wake, and never throws. */
  public void handOverNow() {
    try {
      if (time.isPassing()) {
        handOverBatch(time.now());
      }
    } catch (VirtualMachineError noRoom) {
      // The thread wakes for these alarms too, and goes on from here.
    }
  }

  /** Hands over all that is due. If it throws, it can be called again. */
  public void handOverAll() {
    boolean more = true;
    while (more) {
      more = handOverBatch(time.now()) > 0;
    }
  }

  /** Returns a time before which no alarm is due. */
  public long nextDue() {
    synchronized (handOver) {
      lock.lock();
      try {
        inboxes.emptyAll();
        return inboxes.closed ? Clock.NEVER : batch.isEmpty() ? wheel.nextDue() : 0;
      } finally {
        lock.state = FREE;
      }
    }
  }

  /** Returns the size of the batch. */
  private int handOverBatch(long dueBy) {
    synchronized (handOver) {
      if (inboxes.closed) {
        return 0;
      }
      if (batch.isEmpty()) {
        takeBatch(dueBy);
      }
      int size = batch.size();
      if (size == 0) {
        return 0;
      }
      try {
        for (; received < size; received++) {
          deliver(batch.get(received));
        }
        batch.clear();
        received = 0;
      } finally {
        receiver.batchReceived();
      }
      return size;
    }
  }

  private void takeBatch(long dueBy) {
    lock.lock();
    try {
      inboxes.emptyIfAnyDue(dueBy);
      for (A due = wheel.firstDue(dueBy); due != null; due = wheel.firstDue(dueBy)) {
        batch.add(due);
        wheel.remove(due);
        if (batch.size() == BATCH) {
          break;
        }
      }
    } finally {
      lock.state = FREE;
    }
  }

  private void deliver(A alarm) {
    try {
      receiver.receive(alarm);
    } catch (VirtualMachineError noRoom) {
      throw noRoom;
    } catch (Throwable failure) {
      survive(failure); // Trying again would not help, and would hold up all other alarms.
    }
  }

  /** Reports a failure that a helper thread has to outlive. */
  static void survive(Throwable failure) {
    try {
      Thread self = Thread.currentThread();
      self.getUncaughtExceptionHandler().uncaughtException(self, failure);
    } catch (Throwable unreportable) {
      // There is nobody left to tell.
    }
  }

  private void serve() {
    while (true) {
      try {
        long sleep = handOverBatch(time.now()) > 0 ? 0 : planSleep();
        if (sleep == END) {
          return;
        }
        Thread.interrupted();
        LockSupport.parkNanos(this, sleep);
      } catch (VirtualMachineError noRoom) {
        Backoff.afterError();
      }
    }
  }

  /** Returns how long the thread may sleep, or END once it has signed off. */
  private long planSleep() {
    // No caller can take a batch meanwhile and leave half of it behind.
    synchronized (handOver) {
      long now = time.now();
      lock.lock();
      try {
        if (inboxes.closed) {
          return END;
        }
        // First, so that nobody counts on this thread while it decides. Otherwise:
        //   this thread: empties the inboxes, and finds nothing due soon
        //   caller:      adds an alarm, sees that this thread is awake, wakes nobody
        //   this thread: sleeps past that alarm
        inboxes.looksBy = Clock.NEVER;
        inboxes.emptyAll();
        long wakeTime = batch.isEmpty() ? chooseRest(now) : now;
        if (rest == Rest.LINGERING && now >= wakeTime && batch.isEmpty()) {
          thread = null;
          rest = Rest.ASLEEP;
          return END;
        }
        inboxes.looksBy = wakeTime;
        return wakeTime - now;
      } finally {
        lock.state = FREE;
      }
    }
  }

  /** Returns when the rest ends. */
  private long chooseRest(long now) {
    if (rest != Rest.LINGERING) {
      lingersUntil = now + LINGER_NANOS;
    }
    rest = wheel.size() == 0 ? Rest.LINGERING : ranEmpty ? Rest.DOZING : Rest.ASLEEP;
    ranEmpty = false;
    if (rest == Rest.LINGERING) {
      return lingersUntil;
    }
    return Math.min(wheel.nextDue(), rest == Rest.DOZING ? now + LINGER_NANOS : Clock.NEVER);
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

  /** Returns the alarms that the receiver has not had, in no order. */
  public List<A> snapshot() {
    synchronized (handOver) {
      lock.lock();
      try {
        inboxes.emptyAll();
        List<A> all = wheel.snapshot();
        all.addAll(batch.subList(received, batch.size()));
        return all;
      } finally {
        lock.state = FREE;
      }
    }
  }

  /** Ends the thread and refuses later alarms. The others stay until they are removed. */
  public void close() {
    // A batch that is on its way arrives first, so that the caller finds it at the receiver.
    synchronized (handOver) {
      lock.lock();
      inboxes.closed = true;
      Thread sleeper = thread;
      lock.state = FREE;
      LockSupport.unpark(sleeper);
    }
  }
}
