package dev.pool.internal.queue;

import static dev.pool.internal.queue.Segment.SIZE;
import static dev.pool.internal.sync.BriefLock.FREE;
import static java.util.Objects.requireNonNull;

import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Entries;
import dev.pool.internal.sync.Entry;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Linked segments of slots, each slot used once, and all that takes tasks out of them. What gets in
 * is for {@link SegmentQueue} to say, which extends this so that the hot path has one object.
 *
 * <pre>
 * empty → task → TAKEN               offer and poll, one CAS each
 *         task → task                an eviction within a key
 *         task → REMOVED → TAKEN     a cancel; the head passes it under the lock
 * empty → REMOVED → TAKEN            a reservation, which leaves its mark in the order
 * empty → CLOSED → task              close; append moves the marker one slot on
 * </pre>
 *
 * <p>A poll takes no lock, except once per segment and where it meets a removed slot. Nothing here
 * allocates a segment: a full one always has a successor.
 */
abstract class SegmentList implements TaskQueue {
  enum Mark {
    TAKEN,
    REMOVED,
    CLOSED
  }

  private static final int LOOKS_BEFORE_QUEUING = 64;
  private static final Candidate GONE = new Candidate(() -> {}, 0, 0);
  private static final AtomicReferenceFieldUpdater<SegmentList, Segment> TAIL =
      AtomicReferenceFieldUpdater.newUpdater(SegmentList.class, Segment.class, "tail");

  final BriefLock lock = new BriefLock();
  volatile Segment head = new Segment(this, null);
  volatile Segment tail = head;

  /** Removed slots at or after the head, those of unlinked segments included. */
  long dead;

  /** No entry before this position is still to be found on demand. */
  private long placedUpTo;

  /** Called under the lock when a task has been removed, which frees its place. */
  abstract void removed();

  static boolean fill(Segment segment, int slot, Object item) {
    tellPlace(item, segment, slot);
    if (!segment.swap(slot, null, item)) {
      return false;
    }
    // The hint stops at the closed marker, or a producer could step over it.
    segment.tailHint(item == Mark.CLOSED ? slot : slot + 1);
    return true;
  }

  static void tellPlace(Object item, Segment segment, int slot) {
    if (item instanceof Entry entry && Entries.holderOf(entry) != Entries.ON_DEMAND) {
      Entries.holder(entry, segment);
      Entries.slot(entry, slot);
    }
  }

  final Segment advanceTail(Segment full) {
    Segment next = requireNonNull(full.next);
    if (next == full) {
      next = head;
    }
    TAIL.compareAndSet(this, full, next);
    return next;
  }

  @Override
  public @Nullable Runnable poll() {
    Segment segment = head;
    int slot = segment.headHint();
    Object found = slot < SIZE ? segment.get(slot) : null;
    if (found != null && found != Mark.TAKEN && found != Mark.REMOVED && found != Mark.CLOSED) {
      if (take(segment, slot, found)) {
        return (Runnable) found;
      }
      Backoff.afterLostRace(0);
    }
    return (Runnable) first(true);
  }

  static boolean take(Segment segment, int slot, Object task) {
    if (!segment.swap(slot, task, Mark.TAKEN)) {
      return false;
    }
    segment.headHint(slot + 1);
    if (task instanceof Entry entry) {
      Entries.holder(entry, null); // A future that is kept must not keep its segment.
    }
    return true;
  }

  @Override
  public boolean hasTask() {
    return first(false) != null;
  }

  private @Nullable Object first(boolean take) {
    Segment segment = head;
    int slot = segment.headHint();
    int lostRaces = 0;
    while (true) {
      if (slot == SIZE && segment.next == null) {
        return null;
      }
      Object found = slot == SIZE ? Mark.REMOVED : segment.get(slot);
      if (found == null || found == Mark.CLOSED) {
        return null;
      } else if (found == Mark.TAKEN) {
        slot = Math.max(slot + 1, segment.headHint());
      } else if (found == Mark.REMOVED) {
        moveHeadPast(segment, slot);
        segment = head;
        slot = segment.headHint();
      } else if (!take || take(segment, slot, found)) {
        return found;
      } else {
        Backoff.afterLostRace(lostRaces++);
      }
    }
  }

  /** All who poll come here together at a segment's end. One moves the head, and the rest look. */
  void moveHeadPast(Segment segment, int slot) {
    for (int looks = 0; head == segment && segment.headHint() <= slot; looks++) {
      if (looks == LOOKS_BEFORE_QUEUING) {
        lock.lock(); // Its holder is doing something else, or has lost its processor.
      } else if (!lock.lockIfFree()) {
        Thread.onSpinWait();
        continue;
      }
      try {
        advanceHead();
        return;
      } finally {
        lock.state = FREE;
      }
    }
  }

  /** Under the lock, moves the head past all that is taken or removed, and returns its position. */
  final long advanceHead() {
    Segment segment = head;
    int slot = segment.headHint();
    while (true) {
      if (slot == SIZE) {
        Segment next = segment.next;
        if (next == null) {
          break;
        }
        dead -= next.base - segment.base - SIZE;
        next.previous = null;
        head = next;
        // A spent segment in the old generation would keep all later ones alive.
        segment.next = segment;
        segment = next;
        slot = segment.headHint();
        continue;
      }
      Object found = segment.get(slot);
      if (found == Mark.REMOVED) {
        segment.set(slot, Mark.TAKEN);
        dead--;
      } else if (found != Mark.TAKEN) {
        break;
      }
      slot++;
    }
    segment.headHint(slot);
    return segment.base + slot;
  }

  /** Returns the position of the first slot that is empty or closed. */
  final long tailPosition() {
    Segment segment = tail;
    int slot = segment.tailHint();
    while (true) {
      if (slot == SIZE) {
        segment = advanceTail(segment);
        slot = segment.tailHint();
        continue;
      }
      Object found = segment.get(slot);
      if (found == null || found == Mark.CLOSED) {
        return segment.base + slot;
      }
      slot++;
    }
  }

  @Override
  public boolean remove(Runnable task) {
    if (!(task instanceof Entry entry)) {
      return scan(task, null) != null;
    }
    if (Entries.holderOf(entry) == null) {
      return false;
    }
    lock.lock();
    try {
      Segment segment = segmentOf(entry);
      int slot = segment == null ? -1 : segment.slotOf(entry);
      return segment != null && slot >= 0 && removeAt(segment, slot, task);
    } finally {
      lock.state = FREE;
    }
  }

  @Override
  public <J extends Entry & Runnable> boolean replace(J old, J heir) {
    lock.lock();
    try {
      Segment segment = segmentOf(old);
      int slot = segment == null ? -1 : segment.slotOf(old);
      if (segment == null || slot < 0) {
        return false;
      }
      tellPlace(heir, segment, slot);
      boolean replaced = segment.swap(slot, old, heir);
      Entries.holder(replaced ? old : heir, null);
      return replaced;
    } finally {
      lock.state = FREE;
    }
  }

  @Override
  public boolean holds(Entry entry) {
    lock.lock();
    try {
      Segment segment = segmentOf(entry);
      return segment != null && segment.slotOf(entry) >= 0;
    } finally {
      lock.state = FREE;
    }
  }

  private @Nullable Segment segmentOf(Entry entry) {
    if (Entries.holderOf(entry) == Entries.ON_DEMAND) {
      placeNewEntries();
    }
    return Entries.holderOf(entry) instanceof Segment segment && segment.queue == this
        ? segment
        : null;
  }

  /** Tells the entries that came since the last call their segment, so each is visited once. */
  private void placeNewEntries() {
    long end = tailPosition();
    Segment segment = tail;
    for (; segment != null && segment.base + SIZE > placedUpTo; segment = segment.previous) {
      segment.placeEntries(placedUpTo, end);
    }
    placedUpTo = end;
  }

  private boolean removeAt(Segment segment, int slot, Runnable task) {
    if (!segment.swap(slot, task, Mark.REMOVED)) {
      return false;
    }
    if (task instanceof Entry entry) {
      Entries.holder(entry, null);
    }
    countRemoved(segment);
    removed();
    return true;
  }

  /** Unlinks a segment once it is all dead, or cancels behind one waiting task would pile up. */
  final void countRemoved(Segment segment) {
    dead++;
    Segment previous = segment.previous;
    if (++segment.removed == SIZE && previous != null) {
      Segment next = requireNonNull(segment.next);
      previous.next = next;
      next.previous = previous;
      segment.previous = null;
    }
  }

  @Override
  public @Nullable Runnable find(Predicate<Runnable> test) {
    Candidate match = scan(null, test);
    return match == null ? null : match.task();
  }

  @Override
  public @Nullable Candidate nextToEvict() {
    return scan(null, any -> true);
  }

  /** Removes one task, without allocating, or else finds the first that passes the test. */
  private @Nullable Candidate scan(
      @Nullable Runnable toRemove, @Nullable Predicate<Runnable> test) {
    lock.lock();
    try {
      long start = advanceHead();
      for (Segment segment = head; segment != null; segment = segment.next) {
        for (int slot = (int) Math.max(0, start - segment.base); slot < SIZE; slot++) {
          Object found = segment.get(slot);
          if (found == null || found == Mark.CLOSED) {
            return null;
          }
          if (found == toRemove && removeAt(segment, slot, toRemove)) {
            return GONE;
          }
          if (test != null && found instanceof Runnable task && test.test(task)) {
            return new Candidate(task, 0, Reservations.ticketAt(segment.base + slot));
          }
        }
      }
      return null;
    } finally {
      lock.state = FREE;
    }
  }
}
