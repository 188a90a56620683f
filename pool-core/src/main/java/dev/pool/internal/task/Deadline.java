package dev.pool.internal.task;

import static dev.pool.internal.sync.Clock.FOREVER;
import static java.util.Objects.requireNonNull;

import dev.pool.internal.base.Durations;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A limit on one wait or one run of a job: the pool's own, or the timeout of the job's view,
 * whichever is earlier. Passing and disarming exclude each other, so a late alarm can touch neither
 * the thread's next task nor a periodic task's next turn.
 */
abstract class Deadline extends Reminder {
  private final Timer<Reminder> timer;
  private final Notifier notifier;
  private final @Nullable Duration poolLimit;
  private final TaskOptions options;
  private final Chore nextStep =
      new Chore() {
        @Override
        protected void perform() {
          if (!arm()) {
            strikeOnce();
            endJob();
          }
        }
      };

  // Guarded by this.
  private boolean armed;
  private boolean disarmed;
  private boolean passed;
  private boolean struck;
  private boolean byPoolLimit;

  Deadline(
      Timer<Reminder> timer, Notifier notifier, @Nullable Duration poolLimit, TaskOptions options) {
    this.timer = timer;
    this.notifier = notifier;
    this.poolLimit = poolLimit;
    this.options = options;
  }

  /** Called on the timer thread as the deadline passes. Returns whether it is urgent. */
  abstract boolean onPassed();

  /**
   * Called once after that, under the lock that {@link #disarm} takes, unless the job has moved on.
   */
  void strike() {}

  private synchronized void strikeOnce() {
    if (!disarmed && !struck) {
      struck = true;
      strike();
    }
  }

  final synchronized boolean hasStruck() {
    return struck;
  }

  /** Whether the deadline counts as passed though it has not rung yet. */
  boolean isOverdue() {
    return false;
  }

  /** Says which limit has passed; {@code poolsOwn} words the pool's. */
  final synchronized String describe(String poolsOwn, String viewsOwn) {
    Duration limit = requireNonNull(byPoolLimit ? poolLimit : options.timeout());
    return (byPoolLimit ? poolsOwn : viewsOwn) + " of " + Durations.format(limit);
  }

  /** Ends the job's future. Both the notifier and the worker may call it. */
  abstract void endJob();

  /** The same with a failure that exists already, and so without allocating. */
  abstract void endJobWith(Throwable failure);

  /** Returns false if the deadline has passed. If it throws, the deadline is not armed. */
  final synchronized boolean arm() {
    if (!disarmed && !armed) {
      long poolsEnd = poolLimit == null ? Clock.NEVER : Clock.in(Clock.nanos(poolLimit));
      byPoolLimit = poolsEnd < options.endsAt();
      setAt(timer, Math.min(poolsEnd, options.endsAt()));
      armed = true;
    }
    return !passed;
  }

  /** Arms the deadline after a commit, and so never throws. */
  final void armSoon() {
    notifier.tryHere(nextStep);
  }

  /** Returns false, having ended the job, if the deadline has passed. Never throws. */
  final boolean disarm() {
    synchronized (this) {
      disarmed = true;
      if (armed && !passed) {
        timer.remove(this);
        armed = false;
      }
      if (!passed && !isOverdue()) {
        return true;
      }
    }
    try {
      endJob();
    } catch (VirtualMachineError noRoom) {
      endJobWith(noRoom);
    }
    return false;
  }

  @Override
  public final void ring() {
    boolean urgent;
    synchronized (this) {
      if (disarmed) {
        return;
      }
      passed = true;
      urgent = onPassed();
    }
    notifier.post(nextStep, urgent);
    if (notifier.untilStandIn() != FOREVER) {
      strikeOnce(); // The task may be what keeps the heap full.
    }
  }
}
