package dev.pool.internal.monitor;

import dev.pool.internal.base.Durations;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.base.RunState;
import dev.pool.internal.sizing.Sizer;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes its rounds on the timer thread while the pool has work. Each round takes a sample, logs a
 * stall that begins or ends, and lets the other monitors look.
 */
public final class Watch extends Reminder {
  private static final long SHORTEST_PERIOD = 1_000_000;
  private static final long LONGEST_PERIOD = 1_000_000_000;
  private static final long RETRY_PERIOD = 50_000_000;
  private static final int SAMPLES_PER_STALL = 4;

  private final RunState runState;
  private final Timer<Reminder> timer;
  private final Notifier notifier;
  private final Sampler sampler;
  private final Gauges gauges;
  private final Sizer sizer;
  private final PoolLog log;
  private final Runnable eachRound;
  private final AtomicInteger awake = new AtomicInteger();
  private final Chore goingOn = Chore.of(this::goOnIfNeeded);

  public Watch(
      RunState runState,
      Timer<Reminder> timer,
      Notifier notifier,
      Sampler sampler,
      Gauges gauges,
      Sizer sizer,
      PoolLog log,
      Runnable eachRound) {
    this.runState = runState;
    this.timer = timer;
    this.notifier = notifier;
    this.sampler = sampler;
    this.gauges = gauges;
    this.sizer = sizer;
    this.log = log;
    this.eachRound = eachRound;
  }

  /** Called when a worker starts or stops being idle. Never throws. */
  public void wake() {
    if (awake.get() == 0 && awake.compareAndSet(0, 1)) {
      planRound();
    }
  }

  /** Takes up a changed stall time now, rather than after the period under way. */
  public void restart() {
    if (timer.remove(this)) {
      planRound();
    }
  }

  private void planRound() {
    long period = Clock.nanos(runState.config().settings.stallAfter()) / SAMPLES_PER_STALL;
    long longest = runState.workers() == 0 ? RETRY_PERIOD : LONGEST_PERIOD;
    try {
      sizer.keepGoing(LONGEST_PERIOD);
      set(timer, Math.max(SHORTEST_PERIOD, Math.min(period, longest)));
    } catch (VirtualMachineError noTimerThread) {
      awake.set(0);
      log.noThread(noTimerThread);
      if (runState.isRunning()) {
        notifier.retry(goingOn); // Not after a shutdown, which it could hold up for ever.
      }
    }
  }

  @Override
  public void ring() {
    try {
      eachRound.run();
      if (sampler.sample()) {
        notifier.post(Chore.of(sampler.isStalled() ? this::report : log::recovered));
      }
    } catch (VirtualMachineError noRoom) {
      // The next round tries again.
    } finally {
      // Asleep first and a look second, or a worker that starts now would wake nobody.
      awake.set(0);
      notifier.tryHere(goingOn);
    }
  }

  private void goOnIfNeeded() {
    if (sampler.isStalled() || !gauges.isIdle()) {
      wake();
    }
  }

  private void report() {
    Duration stallAfter = runState.config().settings.stallAfter();
    String headline = "no task has started for " + Durations.format(stallAfter);
    log.stalled(StallReport.write(headline, gauges.stats(), sampler.runningTasks()));
  }
}
