package dev.pool.internal.worker;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.internal.base.Config;
import dev.pool.internal.base.RunState;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.timer.Notifier;
import java.util.function.BooleanSupplier;

/** When a worker stops waiting for tasks. */
public final class Retirement {
  /** How often the last worker of a scheduler looks whether its timers are gone, at most. */
  private static final long LAST_WORKER_PATIENCE = 1_000_000_000;

  private final RunState runState;
  private final BooleanSupplier drained;
  private final Notifier notifier;

  /** The pool is {@code drained} when no task waits, for a thread, a key or its time. */
  public Retirement(RunState runState, BooleanSupplier drained, Notifier notifier) {
    this.runState = runState;
    this.drained = drained;
    this.notifier = notifier;
  }

  /** Whether an idle worker has to leave, or to stand in for the notifier. */
  boolean mustWake() {
    return mustLeave(runState.word()) || notifier.untilStandIn() == 0;
  }

  /** Returns how long an idle worker may sleep before it asks {@link #mustWake} again. */
  long longestSleep() {
    return notifier.untilStandIn();
  }

  /** Whether a worker has to go, however long it has been idle. */
  boolean mustLeave(long word) {
    return RunState.workers(word) > runState.config().max || isOutOfWork(word);
  }

  /** Whether the pool is shut down and will start no other task. */
  public boolean isOutOfWork(long word) {
    return !RunState.isRunning(word) && (RunState.isStopped(word) || drained.getAsBoolean());
  }

  /** A scheduler keeps one worker for its timers, which also keeps the JVM alive for them. */
  boolean mayRetire(Worker worker, long word) {
    int size = RunState.workers(word);
    return (isOneOfTooMany(worker, size) || runState.config().mayRetire(size))
        && (size > 1 || drained.getAsBoolean());
  }

  /** Returns how long a worker may idle now before it retires. */
  long keepAlive(Worker worker) {
    long word = runState.word();
    int size = RunState.workers(word);
    Config config = runState.config();
    boolean atOnce = isOneOfTooMany(worker, size);
    if (!atOnce && !config.mayRetire(size)) {
      return FOREVER;
    }
    long keepAlive = atOnce ? 0 : Clock.nanos(config.settings.keepAlive());
    return mayRetire(worker, word) ? keepAlive : Math.max(keepAlive, LAST_WORKER_PATIENCE);
  }

  /** The last of a crowd go too, so that the next crowd gets new threads from its first task. */
  private boolean isOneOfTooMany(Worker worker, int size) {
    return Math.max(size, worker.number + 1) > runState.config().mostKept;
  }
}
