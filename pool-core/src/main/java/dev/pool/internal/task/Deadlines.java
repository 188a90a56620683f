package dev.pool.internal.task;

import dev.pool.DropReason;
import dev.pool.internal.base.Failures;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The queue timeout, the run timeout, and the timeout of a view, which bounds both. */
public final class Deadlines {
  private final Timer<Reminder> timer;
  private final Notifier notifier;
  private final Failures failures;
  private final PoolLog log;

  public Deadlines(Timer<Reminder> timer, Notifier notifier, Failures failures, PoolLog log) {
    this.timer = timer;
    this.notifier = notifier;
    this.failures = failures;
    this.log = log;
  }

  /** Returns the job's limit on waiting, if it has one, not yet armed. */
  @Nullable Deadline forWait(Job<?> job, Envelope envelope) {
    Duration limit = envelope.config.settings.queueTimeout();
    return (limit == null && envelope.options.timeout() == null) || Tasks.carriesForeignFuture(job)
        ? null
        : new ForWaiting(job, limit, envelope.options);
  }

  /** Arms and returns the job's limit on running on this thread, if it has one. */
  @Nullable Deadline limitRun(Job<?> job, Envelope envelope, boolean onWorker) {
    Duration limit = onWorker ? envelope.config.settings.runTimeout() : null;
    if (limit == null && envelope.options.timeout() == null) {
      return null;
    }
    Deadline deadline = new ForRunning(job, limit, envelope.options);
    deadline.arm();
    return deadline;
  }

  private TimeoutException timeout(String what) {
    return new TimeoutException(log.pool + ": a task " + what + ".");
  }

  private void report(Job<?> job, Thread thread, Throwable failure) {
    failures.report(failures.handlerOf(thread), thread, failure, job.context());
  }

  private final class ForWaiting extends Deadline {
    private final Job<?> job;
    private final TaskOptions options;

    ForWaiting(Job<?> job, @Nullable Duration limit, TaskOptions options) {
      super(timer, notifier, limit, options);
      this.job = job;
      this.options = options;
    }

    /** A task whose time is up must not start, however late the timer's thread is. */
    @Override
    boolean isOverdue() {
      return options.timeLeft() == 0;
    }

    @Override
    boolean onPassed() {
      return false;
    }

    @Override
    void endJob() {
      if (job.isWaiting()) {
        endJobWith(
            timeout(
                describe(
                    "waited longer than the queue-timeout", "did not start within its timeout")));
      }
    }

    @Override
    void endJobWith(Throwable expiry) {
      // The end of a schedule is more than one dropped task, and nobody reads its future.
      if (job.failIfWaiting(expiry, DropReason.EXPIRED) && job instanceof PeriodicJob) {
        report(job, Thread.currentThread(), expiry);
      }
    }
  }

  /** The task keeps its thread and its key until it really returns. */
  private final class ForRunning extends Deadline {
    private final Job<?> job;
    private final Thread thread = Thread.currentThread();

    ForRunning(Job<?> job, @Nullable Duration limit, TaskOptions options) {
      super(timer, notifier, limit, options);
      this.job = job;
    }

    @Override
    boolean onPassed() {
      failures.count();
      return true;
    }

    /** Not for the timer thread: an interrupt closes the task's channel, which can block. */
    @Override
    void strike() {
      failures.interrupt(thread);
    }

    @Override
    void endJob() {
      endJobWith(
          timeout(describe("ran longer than the run-timeout", "did not end within its timeout")));
    }

    @Override
    void endJobWith(Throwable overrun) {
      if (job.fail(overrun) && job.reportsAtOnce()) {
        report(job, thread, overrun);
      }
    }
  }
}
