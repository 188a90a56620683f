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

  @SuppressWarnings("UnusedVariable")
  private final PoolLog log;

  // Guarded by this, as is every replacement of the pool's config.
  private @Nullable Controller controller;
  private boolean isSet;
  private long neededUntil;
  private long rejectedBefore;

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
    this.log = log;
    resizing = Chore.of(resize);
    controller = controllerFor(runState.config());
  }

  private static @Nullable Controller controllerFor(Config config) {
    return config.adaptive
        ? new Controller(config.leastWorking, config.settings.maxSize(), config.max)
        : null;
  }

  /** Replaces the settings. Under the lock, or a new limit could bring the old ones back. */
  public synchronized void reconfigure(PoolSettings settings, Hooks hooks) {
    Config before = runState.config();
    Config after = before.with(settings, hooks);
    if (after.adaptive != before.adaptive
        || after.core != before.core
        || settings.maxSize() != before.settings.maxSize()) {
      controller = controllerFor(after);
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
    Controller steering = controller;
    if (steering == null || runState.isStopped()) {
      return;
    }
    try {
      int limit = steering.next(read());
      if (limit != runState.config().max) {
        runState.config(runState.config().withLimit(limit));
        notifier.post(resizing);
      }
      if (Clock.now() < neededUntil) {
        set(timer, steering.pause());
        isSet = true;
      }
    } catch (VirtualMachineError noRoom) {
      // The limit stays, and the watch's next round starts the readings again.
    }
  }

  private Reading read() {
    long refused = rejected.getAsLong();
    boolean wanted = refused != rejectedBefore || queue.hasTask();
    rejectedBefore = refused;
    return new Reading(
        Clock.now(),
        TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()),
        roster.completed(),
        failures.total(),
        runState.workers() - idle.count(),
        wanted);
  }

  /** Says in a sentence why the limit is what it is. */
  public String reason() {
    if (runState.config().adaptive) {
      synchronized (this) {
        if (controller != null) {
          return controller.reason();
        }
      }
    }
    return "set by max-size";
  }
}
