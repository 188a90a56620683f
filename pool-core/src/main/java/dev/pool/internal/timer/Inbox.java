package dev.pool.internal.timer;

import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Entry;

/**
 * The alarms that a few threads added last, on their way into the wheel. One that is removed from
 * here has touched nothing that other threads use. Every method needs this object's lock.
 */
final class Inbox<A extends Entry & Alarm> extends BriefLock {
  /** How many inboxes a timer has: a power of two, so that running threads seldom share one. */
  static final int COUNT =
      Math.min(64, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));

  /** Small enough that emptying a full one delays no due alarm by much. */
  private static final int SIZE = 8_192;

  private static final long ADDS_PER_RENEWAL = 65_536;

  private final Bucket<A> alarms = new Bucket<>(-1);
  private long arrivals;

  /** Places that withdrawn alarms have left for the next ones; see {@link Inboxes}. */
  int keptPlaces;

  long withdrawn;

  // Keeps the next inbox off this one's cache line.
  @SuppressWarnings("UnusedVariable")
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;

  Inbox(int index) {
    arrivals = index;
  }

  static int indexForCurrentThread() {
    return (int) Thread.currentThread().getId() & (COUNT - 1);
  }

  /** An alarm's number of arrival tells which inbox it came through. */
  static int indexOf(Alarm alarm) {
    return (int) alarm.arrival() & (COUNT - 1);
  }

  boolean isFull() {
    return alarms.size() == SIZE;
  }

  boolean canKeepPlace() {
    return keptPlaces < SIZE;
  }

  void add(A alarm) {
    arrivals += COUNT;
    alarm.arrival(arrivals);
    if ((arrivals & (ADDS_PER_RENEWAL * COUNT - 1)) < COUNT) {
      alarms.renew();
    }
    alarms.add(alarm);
  }

  boolean remove(A alarm) {
    boolean held = alarms.holds(alarm);
    if (held) {
      alarms.remove(alarm);
    }
    return held;
  }

  void moveTo(TimerWheel<A> wheel) {
    alarms.moveTo(wheel);
    alarms.trim();
  }
}
