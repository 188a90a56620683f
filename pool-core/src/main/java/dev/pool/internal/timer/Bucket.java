package dev.pool.internal.timer;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entries;
import dev.pool.internal.sync.Entry;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Alarms in no order, each knowing its slot. Its memory shrinks with it. Not thread-safe. */
class Bucket<A extends Entry & Alarm> {
  private static final int SMALLEST = 16;

  /** Which of the wheel's buckets this is. */
  final int number;

  /** No alarm here is due before this. */
  long earliest = Clock.NEVER;

  private @Nullable Object[] alarms = new Object[SMALLEST];
  private int size;

  Bucket(int number) {
    this.number = number;
  }

  final int size() {
    return size;
  }

  @SuppressWarnings("unchecked")
  final A get(int slot) {
    return (A) requireNonNull(alarms[slot]);
  }

  final void set(int slot, A alarm) {
    alarms[slot] = alarm;
    Entries.slot(alarm, slot);
  }

  final boolean holds(A alarm) {
    int slot = Entries.slotOf(alarm);
    return slot < size && alarms[slot] == alarm;
  }

  void add(A alarm) {
    if (size == alarms.length) {
      alarms = Arrays.copyOf(alarms, size * 2);
    }
    set(size++, alarm);
    earliest = Math.min(earliest, alarm.dueAt());
  }

  /** Moves to a new array, because storing into a young one is cheap under G1. */
  final void renew() {
    alarms = alarms.clone();
  }

  /** Removes an alarm by moving the last one into its slot. */
  void remove(A alarm) {
    int slot = Entries.slotOf(alarm);
    if (slot != --size) {
      set(slot, get(size));
    }
    alarms[size] = null;
    trim();
  }

  /** Empties this into a wheel. If the wheel cannot grow, each alarm is in one of the two. */
  final void moveTo(TimerWheel<A> wheel) {
    while (size > 0) {
      wheel.add(get(size - 1));
      alarms[--size] = null;
    }
  }

  /** Gives memory back, and never throws. */
  final void trim() {
    try {
      if (size < alarms.length / 4 && alarms.length > SMALLEST) {
        alarms = Arrays.copyOf(alarms, Math.max(SMALLEST, 2 * size));
      }
    } catch (VirtualMachineError noRoom) {
      // The next removal tries again.
    }
  }
}
