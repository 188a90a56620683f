package dev.pool.internal.queue;

import dev.pool.internal.sync.Entries;
import dev.pool.internal.sync.Entry;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A run of consecutive slots of a {@link SegmentList}. */
final class Segment {
  static final int SIZE = 256;

  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
  private static final AtomicReferenceFieldUpdater<Segment, @Nullable Segment> NEXT =
      AtomicReferenceFieldUpdater.newUpdater(Segment.class, Segment.class, "next");

  private static final AtomicLongFieldUpdater<Segment> HEAD_HINT =
      AtomicLongFieldUpdater.newUpdater(Segment.class, "headHint");
  private static final AtomicLongFieldUpdater<Segment> TAIL_HINT =
      AtomicLongFieldUpdater.newUpdater(Segment.class, "tailHint");

  // A hint is released and acquired, so that whoever skips slots by it also sees them filled.
  // Otherwise:
  //   caller: fills a slot and moves the hint
  //   closer: reads the hint, marks the next slot closed, and finds the caller's slot empty
  // The two hints lie a cache line apart from each other and from everything else.
  @SuppressWarnings("UnusedVariable")
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6;
  private volatile long headHint;
  @SuppressWarnings("UnusedVariable")
  private long pad7, pad8, pad9, pad10, pad11, pad12, pad13;
  private volatile long tailHint;
  @SuppressWarnings("UnusedVariable")
  private long pad14, pad15, pad16, pad17, pad18, pad19, pad20;

  private final @Nullable Object[] slots = new Object[SIZE];

  final SegmentList queue;

  /** The position of slot 0 in the whole queue. */
  final long base;

  /** The following segment, or this one once the head has left it. */
  volatile @Nullable Segment next;

  // Both guarded by the queue's lock.
  @Nullable Segment previous;
  int removed;

  Segment(SegmentList queue, @Nullable Segment previous) {
    this.queue = queue;
    this.previous = previous;
    this.base = previous == null ? 0 : previous.base + SIZE;
    if (previous == null) {
      // The first use of each kind of access allocates, so it must not follow a commit.
      set(0, get(0));
      swap(0, null, null);
    }
  }

  @Nullable Object get(int slot) {
    return SLOT.getVolatile(slots, slot);
  }

  void set(int slot, @Nullable Object item) {
    SLOT.setVolatile(slots, slot, item);
  }

  boolean swap(int slot, @Nullable Object expected, @Nullable Object item) {
    return SLOT.compareAndSet(slots, slot, expected, item);
  }

  /** Returns where the entry is, or -1. One that was found on demand does not know its slot. */
  int slotOf(Entry entry) {
    int hint = Entries.slotOf(entry);
    if (hint < SIZE && get(hint) == entry) {
      return hint;
    }
    for (int slot = 0; slot < SIZE; slot++) {
      if (get(slot) == entry) {
        return slot;
      }
    }
    return -1;
  }

  /** Tells the entries between two positions that they are here. */
  void placeEntries(long from, long to) {
    for (long slot = Math.max(0, from - base); slot < Math.min(SIZE, to - base); slot++) {
      // Not their slot: a worker may take one meanwhile, and use that field for itself.
      if (get((int) slot) instanceof Entry entry && Entries.holderOf(entry) == Entries.ON_DEMAND) {
        Entries.holder(entry, this);
      }
    }
  }

  Segment nextOrNew() {
    Segment following = next;
    if (following != null) {
      return following;
    }
    Segment fresh = new Segment(queue, this);
    return NEXT.compareAndSet(this, null, fresh) ? fresh : nextOrNew();
  }

  /** Every slot before this one is taken. A preempted writer may set it back. */
  int headHint() {
    return (int) headHint;
  }

  void headHint(int slot) {
    HEAD_HINT.lazySet(this, slot);
  }

  /** Every slot before this one has been filled. A preempted writer may set it back. */
  int tailHint() {
    return (int) tailHint;
  }

  void tailHint(int slot) {
    TAIL_HINT.lazySet(this, slot);
  }
}
