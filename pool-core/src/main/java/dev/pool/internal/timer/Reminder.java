package dev.pool.internal.timer;

import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;

/** An alarm of the pool's own, such as a deadline. It rings on the timer thread. */
public abstract class Reminder extends Entry implements Alarm {
  private long dueAt;
  private long arrival;

  /** Must be quick and run no code of the user's. If it meets a full heap, it is called again. */
  public abstract void ring();

  /** Starts the wait; the reminder must not be waiting already. */
  public final void set(Timer<Reminder> timer, long delay) {
    setAt(timer, Clock.in(delay));
  }

  public final void setAt(Timer<Reminder> timer, long time) {
    dueAt = time;
    timer.add(this);
  }

  @Override
  public final long dueAt() {
    return dueAt;
  }

  @Override
  public final long arrival() {
    return arrival;
  }

  @Override
  public final void arrival(long number) {
    arrival = number;
  }
}
