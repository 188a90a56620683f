package dev.pool.internal.sizing;

import dev.pool.PoolSettings;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.Failures;
import dev.pool.internal.base.Hooks;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import dev.pool.internal.worker.IdleWorkers;
import dev.pool.internal.worker.Roster;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Connects the {@link Controller} to a pool: reads the counts on the timer thread while the pool
 * has work, and puts each new limit in force. Without adaptive growth it never rings.
 */
public final class Sizer extends Reminder {

  private final RunState runState;
  private final TaskQueue queue;
  private final IdleWorkers idle;
  private final Roster roster;
  private final Failures failures;
  private final LongSupplier rejected;
  private final Timer<Reminder> timer;
  private final Notifier notifier;
  private final Chore resizing;

  private final Chore logging;

  // Guarded by this, as is every replacement of the pool's config.
  private @Nullable Controller controller;
  private boolean isSet;
  private long neededUntil;
  private long rejectedBefore;
  private final CeilingNotice notice = new CeilingNotice();

  /** After each new limit {@code resize} is run, on a thread that may call the thread factory. */
  public Sizer(
      RunState runState,
      TaskQueue queue,
      IdleWorkers idle,
      Roster roster,
      Failures failures,
      LongSupplier rejected,
      Timer<Reminder> timer,
      Notifier notifier,
      PoolLog log,
      Runnable resize) {
    this.runState = runState;
    this.queue = queue;
    this.idle = idle;
    this.roster = roster;
    this.failures = failures;
    this.rejected = rejected;
    this.timer = timer;
    this.notifier = notifier;
    logging = Chore.of(() -> log.atCeiling(runState.config().settings.maxSize()));
    resizing = Chore.of(resize);
  }

  /** Replaces the settings. Under the lock, or a new limit could bring the old ones back. */
  public synchronized void reconfigure(PoolSettings settings, Hooks hooks) {
    Config before = runState.config();
    Config after = before.with(settings, hooks);
    if (after.adaptive != before.adaptive
        || after.core != before.core
        || settings.maxSize() != before.settings.maxSize()) {
      controller = null;
    }
    runState.config(after);
  }

  /** Keeps the readings going for this long at least. If it throws, it may be called again. */
  public void keepGoing(long nanos) {
    if (runState.config().adaptive) {
      synchronized (this) {
        neededUntil = Clock.in(nanos);
        if (!isSet) {
          set(timer, 0);
          isSet = true;
        }
      }
    }
  }

  @Override
  public synchronized void ring() {
    isSet = false;
    Config config = runState.config();
    if (!config.adaptive || runState.isStopped()) {
      return;
    }
    try {
      long pause = steer(config);
      if (Clock.now() < neededUntil) {
        set(timer, pause);
        isSet = true;
      }
    } catch (VirtualMachineError noRoom) {
      // The limit stays, and the watch's next round starts the readings again.
    }
  }

  /** Returns how long to wait for the next reading. */
  private long steer(Config config) {
    Reading now = read(config.max);
    if (controller == null) {
      Bounds bounds = new Bounds(config.leastWorking, config.settings.maxSize());
      controller = new Controller(bounds, config.max, now);
    }
    int limit = controller.next(now);
    if (limit != config.max) {
      runState.config(config.withLimit(limit));
      notifier.post(resizing);
    }
    if (notice.isDue(controller.reason(), now.nanos())) {
      notifier.post(logging);
    }
    return controller.pause();
  }

  private Reading read(int limit) {
    int threads = runState.workers();
    int busy = Math.max(0, threads - idle.count());
    long refused = rejected.getAsLong();
    // At the limit the queue is not asked: callers may wait outside it, or have been sent away.
    boolean wanted =
        threads >= limit
            ? busy == threads || refused != rejectedBefore
            : busy == threads && queue.hasTask();
    rejectedBefore = refused;
    long wallNanos = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    return new Reading(Clock.now(), wallNanos, roster.completed(), failures.total(), busy, wanted);
  }

  /** Says in a sentence why the limit is what it is. */
  public String explain(Config config) {
    if (!config.adaptive) {
      return "set by max-size";
    }
    synchronized (this) {
      return (controller == null ? Reason.UNNEEDED : controller.reason()).explain(config.max);
    }
  }
}
