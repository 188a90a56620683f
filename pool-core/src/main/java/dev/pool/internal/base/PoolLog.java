package dev.pool.internal.base;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import dev.pool.internal.sync.Clock;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * All that a pool logs. Lines that could flood come at most once in ten seconds for each cause. A
 * line that follows a commit is lost if it cannot be written.
 */
public final class PoolLog {
  private static final System.Logger LOG = System.getLogger("dev.pool");
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** How every message names the pool. */
  public final String pool;

  private final Map<DropReason, AtomicLong> nextDropLine = new EnumMap<>(DropReason.class);
  private final AtomicLong nextNoThreadLine = new AtomicLong();

  public PoolLog(String name) {
    pool = "Pool '" + name + "'";
    for (DropReason reason : DropReason.values()) {
      nextDropLine.put(reason, new AtomicLong());
    }
  }

  void taskFailed(Thread thread, Throwable failure) {
    LOG.log(ERROR, pool + ": a task failed on thread " + thread.getName() + ".", failure);
  }

  void hookFailed(Thread thread, Throwable failure) {
    LOG.log(
        ERROR,
        pool + ": a listener or other hook threw on thread " + thread.getName() + ".",
        failure);
  }

  void handlerFailed(Thread thread, Throwable failure, Throwable handlerFailure) {
    try {
      taskFailed(thread, failure);
      LOG.log(ERROR, pool + ": the failure handler threw as well.", handlerFailure);
    } catch (Throwable unloggable) {
      // The failure has been counted.
    }
  }

  public void dropped(DropReason reason, long total) {
    try {
      if (mayLog(requireNonNull(nextDropLine.get(reason)))) {
        LOG.log(WARNING, describe(reason) + " Dropped for this reason so far: " + total + ".");
      }
    } catch (Throwable unloggable) {
      // The drop has been counted.
    }
  }

  /** Says why a task was dropped, for the log and for its future. */
  public String describe(DropReason reason) {
    String why =
        switch (reason) {
          case DISCARDED ->
              "discarded a task, because the pool was full or its key had reached its limit";
          case EVICTED -> "evicted a waiting task to make room for a newer one (discard-oldest)";
          case EXPIRED ->
              "dropped an expired task, which waited longer than the queue-timeout or its own timeout";
          case CANCELLED -> "gave up a task, because its future was cancelled";
          case SHUTDOWN -> "gave up a task at shutdown";
          case NO_THREAD -> "dropped a task, because no thread could be started";
        };
    return pool + " " + why + ".";
  }

  public void noThread(Throwable cause) {
    try {
      if (mayLog(nextNoThreadLine)) {
        LOG.log(WARNING, pool + " could not start a thread.", cause);
      }
    } catch (Throwable unloggable) {
      // A refusal carries the cause too.
    }
  }

  public void stalled(String report) {
    LOG.log(WARNING, pool + " is stalled: " + report);
  }

  public void atCeiling(int maxSize) {
    LOG.log(
        INFO,
        pool
            + " has reached its max-size of "
            + maxSize
            + ", and more threads would still raise its throughput. Raise max-size, unless it protects something.");
  }

  public void recovered() {
    LOG.log(INFO, pool + " is no longer stalled.");
  }

  private static boolean mayLog(AtomicLong nextLine) {
    long now = Clock.now();
    long next = nextLine.get();
    return now >= next && nextLine.compareAndSet(next, now + QUIET_NANOS);
  }
}
