package dev.pool.internal.engine;

import dev.pool.DropReason;
import dev.pool.internal.timer.Reminder;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/**
 * A limit on one wait or one run of a job. Passing and disarming exclude each other, so a late
 * alarm can touch neither the thread's next task nor a periodic task's next turn.
 */
abstract class Deadline extends Reminder {
  final Engine engine;
  final Job<?> job;
  private final Duration limit;
  private boolean armed;
  private boolean disarmed;
  private boolean passed;

  private Deadline(Engine engine, Job<?> job, Duration limit) {
    this.engine = engine;
    this.job = job;
    this.limit = limit;
  }

  /** Called on the timer thread, once, if the deadline passes. */
  void onPassed() {}

  /** Called after that, under the lock that {@link #disarm} takes, unless the job has moved on. */
  void strike() {}

  /** Ends the job's future. Both the notifier and the worker may call it. */
  abstract void endJob();

  final synchronized void arm() {
    if (disarmed || armed) {
      return;
    }
    try {
      set(engine.reminders, Config.nanos(limit));
      armed = true;
    } catch (OutOfMemoryError noTimerThread) {
      engine.log.noThread(noTimerThread);
    }
  }

  /** Returns false, having ended the job, if the deadline has passed. */
  final boolean disarm() {
    synchronized (this) {
      disarmed = true;
      if (!passed) {
        if (armed) {
          engine.reminders.remove(this);
        }
        return true;
      }
    }
    endJob();
    return false;
  }

  @Override
  public final void ring() {
    synchronized (this) {
      if (disarmed) {
        return;
      }
      passed = true;
      onPassed();
    }
    engine.notifier.post(this::enforce);
  }

  private void enforce() {
    synchronized (this) {
      if (!disarmed) {
        strike();
      }
    }
    endJob();
  }

  final TimeoutException timeout(String what) {
    return new TimeoutException(
        "Pool '" + engine.name + "': a task " + what + " of " + Durations.format(limit) + ".");
  }

  final void report(Thread thread, Throwable failure) {
    engine.failures.report(engine.failures.handlerOf(thread), thread, failure, job.context());
  }

  /** The queue timeout. */
  static final class ForWaiting extends Deadline {
    ForWaiting(Engine engine, Job<?> job, Duration limit) {
      super(engine, job, limit);
    }

    @Override
    void endJob() {
      if (!job.isWaiting() || Job.carriesForeignFuture(job)) {
        return;
      }
      TimeoutException expiry = timeout("waited longer than the queue-timeout");
      // The end of a schedule is more than one dropped task, and nobody reads a periodic task's
      // future.
      if (job.failIfWaiting(expiry, DropReason.EXPIRED) && job instanceof PeriodicJob) {
        report(Thread.currentThread(), expiry);
      }
    }
  }

  /** The run timeout. The task keeps its thread and its key until it really returns. */
  static final class ForRunning extends Deadline {
    private final Thread thread = Thread.currentThread();

    ForRunning(Engine engine, Job<?> job, Duration limit) {
      super(engine, job, limit);
    }

    @Override
    void onPassed() {
      engine.failures.count();
    }

    @Override
    void strike() {
      thread.interrupt();
    }

    @Override
    void endJob() {
      TimeoutException overrun = timeout("ran longer than the run-timeout");
      if (job.fail(overrun) && job.reportsAtOnce()) {
        report(thread, overrun);
      }
    }
  }
}
