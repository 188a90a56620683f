package dev.pool;

import static java.util.stream.Collectors.joining;

import dev.pool.internal.base.Durations;
import dev.pool.internal.engine.Engine;
import dev.pool.internal.monitor.Rest;
import dev.pool.internal.schedule.Scheduler;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.timer.TimeSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** The time behind a {@link ManualClock} in all its zones, and the pools that follow it. */
final class Timeline {
  /** Returns once the tasks of one instant are over. */
  interface Settling {
    void await() throws InterruptedException;
  }

  final TimeSource.Manual time = new TimeSource.Manual();
  private final List<Engine> pools = new CopyOnWriteArrayList<>();
  private final Lock advancing = new ReentrantLock();

  /** The instant at which the time was zero. */
  private volatile Instant origin;

  Timeline(Instant origin) {
    this.origin = origin;
  }

  Instant instant() {
    return origin.plusNanos(time.now());
  }

  void setInstant(Instant instant) {
    origin = instant.minusNanos(time.now());
  }

  void add(Engine pool) {
    pools.removeIf(old -> old.runState.state() == PoolState.TERMINATED);
    pools.add(pool);
  }

  void advance(Duration span, Settling settling) throws InterruptedException {
    if (span.isNegative()) {
      throw new IllegalArgumentException("A clock cannot go back, but the time is " + span + ".");
    }
    if (pools.stream().anyMatch(Engine::ownsCurrentThread)) {
      throw new IllegalStateException(
          "A task cannot advance its own pool's clock, which waits for it. Advance from the test.");
    }
    advancing.lockInterruptibly();
    try {
      long end = time.in(Clock.nanos(span));
      if (end == Clock.NEVER) {
        throw new IllegalArgumentException("A clock can advance by 292 years in all, and no more.");
      }
      time.setPassing(true);
      // A task that runs already may be waiting for a timer that is due.
      releaseDueTimers();
      settling.await();
      for (long next = nextDue(); next <= end; next = nextDue()) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        time.moveTo(next);
        releaseDueTimers();
        settling.await();
      }
      time.moveTo(end);
    } finally {
      time.setPassing(false);
      advancing.unlock();
    }
  }

  private void releaseDueTimers() {
    schedulers().forEach(Scheduler::releaseDue);
  }

  private long nextDue() {
    return schedulers().mapToLong(Scheduler::nextDue).min().orElse(Clock.NEVER);
  }

  private Stream<Scheduler> schedulers() {
    return pools.stream().flatMap(pool -> Stream.ofNullable(pool.scheduler));
  }

  /** Waits for its own pools. */
  void settle(Duration patience) throws InterruptedException {
    if (!Rest.await(pools.stream().map(pool -> pool.gauges).toList(), Clock.nanos(patience))) {
      throw new IllegalStateException(
          "The clock cannot go on, because its pools were not idle within %s.%s"
              .formatted(
                  Durations.format(patience),
                  pools.stream()
                      .map(pool -> pool.gauges.describeWork(pool.name))
                      .filter(report -> !report.isEmpty())
                      .map(report -> "\n" + report)
                      .collect(joining())));
    }
  }
}
