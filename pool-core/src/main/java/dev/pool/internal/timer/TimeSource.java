package dev.pool.internal.timer;

import dev.pool.internal.sync.Clock;

/** The time that a timer follows, in nanoseconds from zero. It never goes back. */
public abstract sealed class TimeSource {
  public static final TimeSource REAL = new Real();

  private TimeSource() {}

  public abstract long now();

  /** Whether time moves now. While it does not, no alarm is handed over, even if it is due. */
  abstract boolean isPassing();

  /** Returns the time after a delay; a negative one counts as none. */
  public final long in(long delay) {
    return Clock.after(now(), delay);
  }

  private static final class Real extends TimeSource {
    @Override
    public long now() {
      return Clock.now();
    }

    @Override
    boolean isPassing() {
      return true;
    }
  }

  /** Time that one thread at a time moves. That thread also does the work of the timers' own. */
  public static final class Manual extends TimeSource {
    private volatile long now;
    private volatile boolean passing;

    @Override
    public long now() {
      return now;
    }

    @Override
    boolean isPassing() {
      return passing;
    }

    public void setPassing(boolean passing) {
      this.passing = passing;
    }

    public void moveTo(long time) {
      now = Math.max(now, time);
    }
  }
}
