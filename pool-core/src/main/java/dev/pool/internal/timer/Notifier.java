package dev.pool.internal.timer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Runs, for threads that must not, the calls that may reach the user's code. One thread starts on
 * demand. While calls wait too long, more threads join, so that slow callbacks do not hold up every
 * deadline.
 */
public final class Notifier {
  private static final long STUCK_AFTER_NANOS = 20_000_000;
  private static final int MOST_THREADS = 256;

  private final ThreadFactory threads;
  private final Timer<Reminder> timer;
  private final Queue<Runnable> calls = new ArrayDeque<>();
  private int threadCount;
  private int idleCount;
  private long started;
  private boolean checking;
  private boolean closed;

  public Notifier(ThreadFactory threads, Timer<Reminder> timer) {
    this.threads = threads;
    this.timer = timer;
  }

  public synchronized void post(Runnable call) {
    calls.add(call);
    notifyAll();
    if (threadCount == 0) {
      addThread();
    }
    checkLater();
  }

  /** Lets the threads end as soon as no call waits. */
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void checkLater() {
    if (checking) {
      return;
    }
    long posted = started + calls.size();
    try {
      new Reminder() {
        @Override
        public void ring() {
          check(posted);
        }
      }.set(timer, STUCK_AFTER_NANOS);
      checking = true;
    } catch (OutOfMemoryError noTimerThread) {
      // The next call tries again.
    }
  }

  private synchronized void check(long postedEarlier) {
    checking = false;
    if (calls.isEmpty()) {
      return;
    }
    if (started < postedEarlier && idleCount == 0 && threadCount < MOST_THREADS) {
      addThread();
    }
    checkLater();
  }

  private void addThread() {
    try {
      threads.newThread(this::serve).start();
      threadCount++;
    } catch (OutOfMemoryError noThread) {
      // The calls stay queued, and the next check tries again.
    }
  }

  private void serve() {
    for (Runnable call = next(); call != null; call = next()) {
      Timer.survive(call);
    }
  }

  private synchronized @Nullable Runnable next() {
    Thread.interrupted();
    long leaveAt = Clock.in(Timer.LINGER_NANOS);
    while (calls.isEmpty()) {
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
    started++;
    return calls.remove();
  }
}
