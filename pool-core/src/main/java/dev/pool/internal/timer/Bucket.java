package dev.pool.internal.timer;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.queue.Entry;
import dev.pool.internal.queue.Places;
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
    Places.move(alarm, slot);
  }

  final boolean holds(A alarm) {
    int slot = Places.slotOf(alarm);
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
    int slot = Places.slotOf(alarm);
    if (slot != --size) {
      set(slot, get(size));
    }
    alarms[size] = null;

    if (size < alarms.length / 4 && alarms.length > SMALLEST) {
      alarms = Arrays.copyOf(alarms, alarms.length / 2);
    }
  }
}
