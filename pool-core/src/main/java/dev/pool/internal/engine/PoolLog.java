package dev.pool.internal.engine;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import dev.pool.internal.timer.Clock;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** All that a pool logs. Lines that could flood come at most once in ten seconds for each cause. */
final class PoolLog {
  private static final System.Logger LOG = System.getLogger("dev.pool");
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final String pool;
  private final Map<DropReason, AtomicLong> nextDropLine = new EnumMap<>(DropReason.class);
  private final AtomicLong nextNoThreadLine = new AtomicLong();

  PoolLog(String name) {
    pool = "Pool '" + name + "'";
    for (DropReason reason : DropReason.values()) {
      nextDropLine.put(reason, new AtomicLong());
    }
  }

  void taskFailed(Thread thread, Throwable failure) {
    LOG.log(ERROR, pool + ": a task failed on thread " + thread.getName() + ".", failure);
  }

  void handlerFailed(Thread thread, Throwable failure, Throwable handlerFailure) {
    taskFailed(thread, failure);
    LOG.log(ERROR, pool + ": the failure handler threw as well.", handlerFailure);
  }

  void dropped(DropReason reason, Supplier<String> line) {
    if (mayLog(requireNonNull(nextDropLine.get(reason)))) {
      LOG.log(WARNING, line);
    }
  }

  void noThread(Throwable cause) {
    if (mayLog(nextNoThreadLine)) {
      LOG.log(WARNING, pool + " could not start a thread.", cause);
    }
  }

  void stalled(String report) {
    LOG.log(WARNING, pool + " is stalled: " + report);
  }

  void recovered() {
    LOG.log(INFO, pool + " is no longer stalled.");
  }

  private static boolean mayLog(AtomicLong nextLine) {
    long now = Clock.now();
    long next = nextLine.get();
    return now >= next && nextLine.compareAndSet(next, now + QUIET_NANOS);
  }
}
