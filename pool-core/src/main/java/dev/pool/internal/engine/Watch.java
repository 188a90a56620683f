package dev.pool.internal.engine;

import dev.pool.DropReason;
import dev.pool.PoolState;
import dev.pool.RunningTask;
import dev.pool.internal.timer.Clock;
import dev.pool.internal.timer.Reminder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Samples the workers' counters while the pool has work, to find stalls and to know how long tasks
 * have run, without a clock read per task. It also tries again for tasks that no thread could be
 * started for.
 */
final class Watch extends Reminder {
  private static final long SHORTEST_PERIOD = 1_000_000;
  private static final long LONGEST_PERIOD = 1_000_000_000;
  private static final long RETRY_PERIOD = 50_000_000;
  private static final int SAMPLES_PER_STALL = 4;
  private static final int MOST_RETRIES = 20;

  private final Engine engine;
  private final AtomicBoolean awake = new AtomicBoolean();
  private volatile boolean stalled;

  // Only the timer thread uses these.
  private long stuckSince = Clock.NEVER;
  private long completedBefore;
  private int retries;

  Watch(Engine engine) {
    this.engine = engine;
  }

  boolean isStalled() {
    return stalled && engine.state() != PoolState.TERMINATED;
  }

  /** Called when a worker starts or stops being idle. */
  void wake() {
    if (!awake.get() && awake.compareAndSet(false, true)) {
      try {
        set(engine.reminders, period());
      } catch (OutOfMemoryError noTimerThread) {
        awake.set(false);
        engine.log.noThread(noTimerThread);
      }
    }
  }

  /** Takes up a changed stall time now, rather than after the period under way. */
  void restart() {
    if (engine.reminders.remove(this)) {
      set(engine.reminders, period());
    }
  }

  private long period() {
    long period = Config.nanos(engine.config.settings.stallAfter()) / SAMPLES_PER_STALL;
    long longest = engine.runState.workers() == 0 ? RETRY_PERIOD : LONGEST_PERIOD;
    return Math.max(SHORTEST_PERIOD, Math.min(period, longest));
  }

  @Override
  public void ring() {
    try {
      sample();
      retryStart();
      engine.nested.lookAgainSoon();
    } finally {
      awake.set(false);
    }
    // Asleep first and a look second, or a worker that starts now would wake nobody.
    if (stalled || !engine.gauges.isIdle()) {
      wake();
    }
  }

  private void sample() {
    long now = Clock.now();
    boolean anyStarted = false;
    boolean anyBusy = false;
    for (Worker worker : engine.workers.all()) {
      long phase = worker.phase();
      anyBusy |= Worker.isBusy(phase);
      if (phase != worker.sampledPhase) {
        anyStarted = true;
        worker.sampledAt = now;
        worker.sampledPhase = phase;
      }
    }
    long completed = engine.workers.completed(); // Also counts workers that came and went.
    anyStarted |= completed != completedBefore;
    completedBefore = completed;
    // Idle workers beside a user's queue mean that it holds its tasks back, as a DelayQueue does.
    boolean heldBack = engine.hasUserQueue() && (engine.idle.count() > 0 || !anyBusy);
    boolean waiting = engine.queue.size() > 0 && !heldBack;
    if (anyStarted || !waiting) {
      stuckSince = waiting ? now : Clock.NEVER;
    } else {
      stuckSince = Math.min(stuckSince, now);
    }
    Duration stallAfter = engine.config.settings.stallAfter();
    boolean stuck = now - stuckSince >= Config.nanos(stallAfter);
    if (stuck != stalled) {
      stalled = stuck;
      engine.notifier.post(stuck ? () -> report(stallAfter) : engine.log::recovered);
    }
  }

  private void report(Duration stallAfter) {
    engine.log.stalled(StallReport.write(stallAfter, engine.stats(), runningTasks()));
  }

  private void retryStart() {
    if (engine.runState.workers() > 0 || !engine.queue.hasTask()) {
      retries = 0;
    } else if (++retries <= MOST_RETRIES) {
      engine.notifier.post(engine.workers::signal);
    } else {
      retries = 0;
      engine.notifier.post(this::dropStranded);
    }
  }

  /** A future made elsewhere stays, and is tried again for as long as it takes. */
  private void dropStranded() {
    while (engine.runState.workers() == 0 && engine.workers.startFailure() != null) {
      Runnable task = engine.queue.find(queued -> !Job.carriesForeignFuture(queued));
      if (task == null) {
        return;
      }
      engine.drops.drop(task, DropReason.NO_THREAD);
    }
  }

  List<RunningTask> runningTasks() {
    List<RunningTask> tasks = new ArrayList<>();
    long now = Clock.now();
    for (Worker worker : engine.workers.all()) {
      long phase = worker.phase();
      Thread thread = worker.thread;
      if (Worker.isBusy(phase) && thread != null) {
        long nanos = phase == worker.sampledPhase ? Math.max(0, now - worker.sampledAt) : 0;
        List<StackTraceElement> stack = List.of(thread.getStackTrace());
        tasks.add(
            new RunningTask(thread.getName(), thread.getState(), Duration.ofNanos(nanos), stack));
      }
    }
    tasks.sort(Comparator.comparing(RunningTask::runningFor).reversed());
    return List.copyOf(tasks);
  }
}
