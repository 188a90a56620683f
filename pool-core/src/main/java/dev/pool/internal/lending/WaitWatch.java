package dev.pool.internal.lending;

import dev.pool.internal.sync.Clock;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import dev.pool.internal.worker.Roster;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Has the waits looked at again and again, for as long as a running task has children or waits for
 * the pool. It looks often just after a look has paid, and ever less often then.
 */
public final class WaitWatch extends Reminder {
  private static final long SHORTEST_PERIOD = 20_000;
  private static final long USUAL_PERIOD = 10_000_000;

  /** While nothing is queued, so that a task that merely waits costs next to nothing. */
  private static final long LONGEST_PERIOD = 200_000_000;

  /** A wait is found within this share of the time since the last one was. */
  private static final int SHARE = 16;

  /** Looking at thousands of threads takes no more than a fifth of one processor. */
  private static final int REST_PER_LOOK = 4;

  private final Timer<Reminder> timer;
  private final Notifier notifier;
  private final Roster roster;
  private final Runnable look;
  private final AtomicInteger awake = new AtomicInteger();
  private final Chore looking = Chore.of(this::lookAndGoOn);
  private volatile long paidAt = -SHARE * USUAL_PERIOD;
  private volatile long alertAt;

  public WaitWatch(Timer<Reminder> timer, Notifier notifier, Roster roster, Runnable look) {
    this.timer = timer;
    this.notifier = notifier;
    this.roster = roster;
    this.look = look;
  }

  /** Never throws. */
  public void wake() {
    if (awake.get() == 0 && awake.compareAndSet(0, 1)) {
      stayAlert();
      planLook(0);
    }
  }

  /** A first child is published without a fence, and so may be missed as this goes to sleep. */
  public void wakeIfNeeded() {
    if (roster.anyEntangled()) {
      wake();
    }
  }

  void stayAlert() {
    alertAt = Clock.now();
  }

  void hurry() {
    paidAt = Clock.now();
  }

  private void planLook(long least) {
    long now = Clock.now();
    long longest = Math.min(Math.max(USUAL_PERIOD, (now - alertAt) / SHARE), LONGEST_PERIOD);
    long period = Math.min((now - paidAt) / SHARE, longest);
    try {
      set(timer, Math.max(least, Math.max(SHORTEST_PERIOD, period)));
    } catch (VirtualMachineError noTimerThread) {
      notifier.retry(looking);
    }
  }

  /** The look itself may call the user's queue and thread factory. */
  @Override
  public void ring() {
    if (goesOn()) {
      notifier.post(looking, true);
    }
  }

  private void lookAndGoOn() {
    long start = Clock.now();
    try {
      look.run();
    } catch (VirtualMachineError noRoom) {
      // The next look tries again. Repeating this chore too would set the reminder twice.
    } finally {
      if (goesOn()) {
        planLook(REST_PER_LOOK * (Clock.now() - start));
      }
    }
  }

  private boolean goesOn() {
    if (roster.anyEntangled()) {
      return true;
    }
    // Asleep first and a look second, or a task that gets a child now would wake nobody.
    awake.set(0);
    return roster.anyEntangled() && awake.compareAndSet(0, 1);
  }
}
