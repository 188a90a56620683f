package dev.pool.internal.timer;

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

  /** Whether a chore has failed since the last pause. */
  private volatile boolean troubled;

  // Guarded by this.
  private final Chain<Chore> chores = new Chain<>();
  private int threadCount;
  private int idleCount;
  private long started;

  /** How many chores should have started by the next check; 0 if none is set. */
  private long expected;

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
    troubled = true;
    post(chore, false);
  }

  /** Has a chore done, once however often it is posted before it starts. */
  public void post(Chore chore) {
    post(chore, false);
  }

  public void post(Chore chore, boolean urgent) {
    synchronized (this) {
      if (chore.isLinked()) {
        return;
      }
      if (urgent) {
        chores.addFirst(chore);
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

  public boolean isStranded() {
    return stranded;
  }

  /** Does one stranded chore on this thread, and returns whether there was one. */
  public boolean standIn() {
    Chore chore = stranded ? nextStranded() : null;
    if (chore != null) {
      run(chore);
    }
    return chore != null;
  }

  private synchronized @Nullable Chore nextStranded() {
    ensureThread();
    return stranded ? take() : null;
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
    if (started < expected && idleCount == 0 && threadCount < MOST_THREADS && addThread()) {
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
    if (troubled) {
      troubled = false;
      Backoff.afterError();
    }
    try {
      tryHere(chore);
    } catch (Throwable failure) {
      Timer.survive(failure);
    }
  }

  private synchronized @Nullable Chore next() {
    Thread.interrupted();
    long leaveAt = Clock.in(Timer.LINGER_NANOS);
    while (chores.size() == 0) {
      long patience = leaveAt - Clock.now();
      if (closed || patience <= 0) {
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
    Chore chore = chores.poll();
    stranded &= chores.size() > 0;
    checkLater();
    return chore;
  }
}
