package dev.pool.internal.timer;

import static dev.pool.internal.sync.Clock.FOREVER;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.ThreadTraits;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Does the chores of threads that must not or could not: calls that may reach the user's code, and
 * steps that met a full heap. It repeats a chore until it succeeds. No method here throws.
 *
 * <p>One thread starts on demand. While chores wait too long, more threads join, so that slow
 * callbacks do not hold up every deadline. While no thread can be started, the chores are
 * <b>stranded</b>, and any thread that would otherwise wait for the pool {@link #standIn stands
 * in}.
 */
public final class Notifier {
  private static final long STUCK_AFTER_NANOS = 20_000_000;
  private static final int MOST_THREADS = 256;
  private static final long FIRST_PAUSE_NANOS = 2_000_000;
  private static final long LONGEST_PAUSE_NANOS = 250_000_000;

  private final ThreadFactory threads;
  private final Timer<Reminder> timer;
  private final Runnable onStranded;
  private final Reminder check =
      new Reminder() {
        @Override
        public void ring() {
          check();
        }
      };
  private volatile boolean stranded;

  /** No chore starts before this time, which each failure puts further off. */
  private volatile long pausesUntil;

  // Guarded by this.
  private final Chain<Chore> chores = new Chain<>();
  private int threadCount;
  private int idleCount;
  private long started;

  /** How many chores should have started by the next check; 0 if none is set. */
  private long expected;

  private long pause;
  private boolean urgentWaits;
  private boolean closed;

  public Notifier(ThreadFactory threads, Timer<Reminder> timer, Runnable onStranded) {
    this.threads = threads;
    this.timer = timer;
    this.onStranded = onStranded;
  }

  /** Does a chore on this thread, and takes it over if that fails for want of memory or stack. */
  public void tryHere(Chore chore) {
    try {
      chore.perform();
    } catch (VirtualMachineError noRoom) {
      retry(chore);
    }
  }

  /** Posts a chore after a step that failed. */
  public void retry(Chore chore) {
    synchronized (this) {
      long now = Clock.now();
      if (now >= pausesUntil) {
        boolean again = pause > 0 && now - pausesUntil < LONGEST_PAUSE_NANOS;
        pause = again ? Math.min(2 * pause, LONGEST_PAUSE_NANOS) : FIRST_PAUSE_NANOS;
        pausesUntil = now + pause;
      }
    }
    post(chore, false);
  }

  /** Has a chore done, once however often it is posted before it starts. */
  public void post(Chore chore) {
    post(chore, false);
  }

  /** An urgent chore goes first, and gets a thread however many are stuck in callbacks. */
  public void post(Chore chore, boolean urgent) {
    synchronized (this) {
      if (chore.isLinked()) {
        return;
      }
      if (urgent) {
        chores.addFirst(chore);
        urgentWaits = true;
      } else {
        chores.addLast(chore);
      }
      notify();
      ensureThread();
      checkLater();
    }
    if (stranded) {
      onStranded.run();
    }
  }

  /** Returns how long it is until a thread should stand in: 0 for now, FOREVER for no need. */
  public long untilStandIn() {
    return stranded ? Math.max(0, pausesUntil - Clock.now()) : FOREVER;
  }

  /** Does one stranded chore on this thread, if it is time for that. */
  public void standIn() {
    Chore chore = untilStandIn() == 0 ? nextStranded() : null;
    if (chore != null) {
      run(chore);
    }
  }

  private synchronized @Nullable Chore nextStranded() {
    ensureThread();
    return stranded ? take() : null;
  }

  /** Whether no chore waits, and no thread of its own is at one. */
  public synchronized boolean isIdle() {
    return chores.size() == 0 && idleCount == threadCount;
  }

  /** Returns how many chores have been started. */
  public synchronized long startedCount() {
    return started;
  }

  /** Lets the threads end as soon as no chore waits. */
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void ensureThread() {
    stranded = chores.size() > 0 && threadCount == 0 && !addThread();
  }

  private void checkLater() {
    if (expected == 0 && chores.size() > 0) {
      try {
        check.set(timer, STUCK_AFTER_NANOS);
        expected = started + chores.size();
      } catch (VirtualMachineError noTimerThread) {
        // The next chore that is posted or started tries again.
      }
    }
  }

  private synchronized void check() {
    int most = urgentWaits ? 2 * MOST_THREADS : MOST_THREADS;
    if (started < expected && idleCount == 0 && threadCount < most && addThread()) {
      stranded = false;
    }
    expected = 0;
    checkLater();
  }

  private boolean addThread() {
    try {
      threads.newThread(this::serve).start();
      threadCount++;
      return true;
    } catch (VirtualMachineError noThread) {
      return false;
    }
  }

  private void serve() {
    ThreadTraits traits = null;
    while (true) {
      try {
        traits = traits == null ? new ThreadTraits() : traits;
        Chore chore = next();
        if (chore == null) {
          return;
        }
        run(chore);
        traits.restore();
      } catch (VirtualMachineError noRoom) {
        Backoff.afterError();
      }
    }
  }

  private void run(Chore chore) {

    try {
      tryHere(chore);
    } catch (Throwable failure) {
      Timer.survive(failure);
    }
  }

  private synchronized @Nullable Chore next() {
    Thread.interrupted();
    long leaveAt = Clock.in(Timer.LINGER_NANOS);
    while (chores.size() == 0 || Clock.now() < pausesUntil) {
      long patience = (chores.size() == 0 ? leaveAt : pausesUntil) - Clock.now();
      if (chores.size() == 0 && (closed || patience <= 0)) {
        threadCount--;
        return null;
      }
      idleCount++;
      try {
        NANOSECONDS.timedWait(this, patience);
      } catch (InterruptedException stray) {
        // Only the conditions above end the wait.
      } finally {
        idleCount--;
      }
    }
    return take();
  }

  private @Nullable Chore take() {
    started++;
    urgentWaits = false;
    Chore chore = chores.poll();
    stranded &= chores.size() > 0;
    checkLater();
    return chore;
  }
}
