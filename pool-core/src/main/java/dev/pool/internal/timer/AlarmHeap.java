package dev.pool.internal.timer;

import dev.pool.internal.sync.Entries;
import dev.pool.internal.sync.Entry;

/** A bucket kept as a binary heap, with the alarm that is due first in slot 0. */
final class AlarmHeap<A extends Entry & Alarm> extends Bucket<A> {
  AlarmHeap() {
    super(-1);
  }

  @Override
  void add(A alarm) {
    super.add(alarm);
    settle(size() - 1);
  }

  @Override
  void remove(A alarm) {
    int slot = Entries.slotOf(alarm);
    super.remove(alarm);
    if (slot < size()) {
      settle(slot);
    }
  }

  /** Moves the alarm in a slot up or down to where it belongs. */
  private void settle(int start) {
    A alarm = get(start);
    int slot = start;
    while (slot > 0 && precedes(alarm, get((slot - 1) / 2))) {
      set(slot, get((slot - 1) / 2));
      slot = (slot - 1) / 2;
    }
    for (int child = 2 * slot + 1; child < size(); child = 2 * slot + 1) {
      if (child + 1 < size() && precedes(get(child + 1), get(child))) {
        child++;
      }
      if (!precedes(get(child), alarm)) {
        break;
      }
      set(slot, get(child));
      slot = child;
    }
    if (slot != start) {
      set(slot, alarm);
    }
  }

  private boolean precedes(A one, A other) {
    long due = one.dueAt();
    long otherDue = other.dueAt();
    return due < otherDue || (due == otherDue && one.arrival() < other.arrival());
  }
}
