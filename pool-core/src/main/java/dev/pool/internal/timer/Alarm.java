package dev.pool.internal.timer;

/** Something that a {@link Timer} holds until it is due. */
public interface Alarm {
  /** When it is due, in its timer's time. It must not change while a timer holds the alarm. */
  long dueAt();

  /** Its number in order of arrival, which settles ties. */
  long arrival();

  void arrival(long number);

  /**
   * Whether a volatile write has ended it, whose thread goes on to {@link Inboxes#withdraw}. Once
   * true, it stays so.
   */
  default boolean isWithdrawn() {
    return false;
  }
}
