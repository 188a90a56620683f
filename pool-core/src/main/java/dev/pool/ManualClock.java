package dev.pool;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;

/**
 * A clock for tests, which stands still until it is advanced. A scheduler that is built with it
 * starts timers only during {@link #advance}, even those without a delay. Tasks still run on the
 * pool's threads, and timeouts stay on real time.
 *
 * <pre>{@code
 * ManualClock clock = new ManualClock();
 * ScheduledThreadPool timers = ThreadPool.builder("timers").clock(clock).buildScheduled();
 * timers.scheduleAtFixedRate(billing::run, 1, 1, DAYS);
 * clock.advance(Duration.ofDays(7));   // seven runs, and all are over
 * }</pre>
 */
public final class ManualClock extends Clock {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  final Timeline timeline;
  private final ZoneId zone;

  /** Makes a clock that stands at the present, in the system's zone. */
  public ManualClock() {
    this(Instant.now(), ZoneId.systemDefault());
  }

  /** Makes a clock that stands at {@code start}. */
  public ManualClock(Instant start, ZoneId zone) {
    this(new Timeline(requireNonNull(start, "start")), zone);
  }

  private ManualClock(Timeline timeline, ZoneId zone) {
    this.timeline = timeline;
    this.zone = requireNonNull(zone, "zone");
  }

  /** As {@link #advance(Duration, Duration)}, with a patience of 30 seconds. */
  public void advance(Duration time) throws InterruptedException {
    advance(time, PATIENCE);
  }

  /**
   * Lets time pass. The clock stops at each instant at which timers are due, also timers that tasks
   * have set meanwhile, and goes on once all pools that were built with it are idle.
   *
   * @param patience how much real time the tasks of one instant may take
   * @throws IllegalArgumentException if the time is negative
   * @throws IllegalStateException if a task of those pools calls this, or if the patience runs out;
   *     the clock then stays at that instant, and the message shows what the threads are doing
   * @throws InterruptedException if this thread is interrupted
   */
  public void advance(Duration time, Duration patience) throws InterruptedException {
    requireNonNull(patience, "patience");
    timeline.advance(time, () -> timeline.settle(patience));
  }

  @Override
  public Instant instant() {
    return timeline.instant();
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  /** Returns a clock in another zone; advancing either moves both. */
  @Override
  public ManualClock withZone(ZoneId zone) {
    return new ManualClock(timeline, zone);
  }

  @Override
  public String toString() {
    return "ManualClock[" + instant() + ", " + zone + "]";
  }
}
