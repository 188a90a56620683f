package dev.pool.internal.timer;

import dev.pool.internal.queue.BriefLock;
import dev.pool.internal.queue.Entry;
import dev.pool.internal.queue.Places;
import org.jspecify.annotations.Nullable;

/**
 * The alarms that a few threads added last, on their way into the wheel. One that is removed from
 * here has touched nothing that other threads use. Every method needs this object's lock.
 */
final class Inbox<A extends Entry & Alarm> extends BriefLock {
  /** How many inboxes a timer has: a power of two, so that running threads seldom share one. */
  static final int COUNT =
      Math.min(64, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));

  private static final int SIZE = 256;

  /** Used once, because storing into a young array is cheap under every collector. */
  private @Nullable Object @Nullable [] alarms;

  private int used;
  private int held;
  private long arrivals;

  /** Places that withdrawn alarms have left for the next ones; see {@link Inboxes}. */
  int sparePlaces;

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
    return used == SIZE;
  }

  boolean hasRoomForSpare() {
    return sparePlaces < SIZE;
  }

  void add(A alarm) {
    @Nullable Object[] slots = alarms;
    if (slots == null) {
      slots = new Object[SIZE];
      alarms = slots;
    }
    alarm.arrival(arrivals += COUNT);
    Places.move(alarm, used);
    slots[used++] = alarm;
    held++;
  }

  boolean remove(A alarm) {
    int slot = Places.slotOf(alarm);
    if (alarms == null || slot >= used || alarms[slot] != alarm) {
      return false;
    }
    alarms[slot] = null;
    held--;
    return true;
  }

  @SuppressWarnings("unchecked")
  void moveTo(TimerWheel<A> wheel) {
    for (int slot = 0; alarms != null && held > 0; slot++) {
      Object alarm = alarms[slot];
      if (alarm != null) {
        wheel.add((A) alarm);
        held--;
      }
    }
    alarms = null;
    used = 0;
  }
}
