package dev.pool.internal.task;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.internal.sync.Clock;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import java.time.Duration;

/**
 * A limit on one wait or one run of a job. Passing and disarming exclude each other, so a late
 * alarm can touch neither the thread's next task nor a periodic task's next turn.
 */
abstract class Deadline extends Reminder {
  private final Timer<Reminder> timer;
  private final Notifier notifier;
  private final long limit;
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

  Deadline(Timer<Reminder> timer, Notifier notifier, Duration limit) {
    this.timer = timer;
    this.notifier = notifier;
    this.limit = Clock.nanos(limit);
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

  /** Ends the job's future. Both the notifier and the worker may call it. */
  abstract void endJob();

  /** The same with a failure that exists already, and so without allocating. */
  abstract void endJobWith(Throwable failure);

  /** Returns false if the deadline has passed. If it throws, the deadline is not armed. */
  final synchronized boolean arm() {
    if (!disarmed && !armed) {
      set(timer, limit);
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
      if (!passed) {
        if (armed) {
          timer.remove(this);
        }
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
