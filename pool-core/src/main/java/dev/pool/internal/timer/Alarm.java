package dev.pool.internal.timer;

import dev.pool.internal.sync.Clock;

/** Something that a {@link Timer} holds until it is due. */
public interface Alarm {
  /** When it is due, on the {@link Clock}. It must not change while a timer holds the alarm. */
  long dueAt();

  /** Its number in order of arrival, which settles ties. */
  long arrival();

  void arrival(long number);
}
