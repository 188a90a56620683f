package dev.pool.internal.queue;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A run of consecutive slots of a {@link SegmentQueue}. */
final class Segment {
  static final int SIZE = 256;

  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
  private static final AtomicReferenceFieldUpdater<Segment, @Nullable Segment> NEXT =
      AtomicReferenceFieldUpdater.newUpdater(Segment.class, Segment.class, "next");

  // The two hints lie a cache line apart from each other and from everything else.
  private static final int HEAD_HINT = 15;
  private static final int TAIL_HINT = 31;
  private final int[] hints = new int[48];
  private final @Nullable Object[] slots = new Object[SIZE];

  final SegmentQueue queue;

  /** The position of slot 0 in the whole queue. */
  final long base;

  /** The following segment, or this one once the head has left it. */
  volatile @Nullable Segment next;

  // Both guarded by the queue's lock.
  @Nullable Segment previous;
  int removed;

  Segment(SegmentQueue queue, @Nullable Segment previous) {
    this.queue = queue;
    this.previous = previous;
    this.base = previous == null ? 0 : previous.base + SIZE;
  }

  @Nullable Object get(int slot) {
    return SLOT.getVolatile(slots, slot);
  }

  void set(int slot, Object item) {
    SLOT.setVolatile(slots, slot, item);
  }

  boolean swap(int slot, @Nullable Object expected, Object item) {
    return SLOT.compareAndSet(slots, slot, expected, item);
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
    return hints[HEAD_HINT];
  }

  void headHint(int slot) {
    hints[HEAD_HINT] = slot;
  }

  /** Every slot before this one has been filled. A preempted writer may set it back. */
  int tailHint() {
    return hints[TAIL_HINT];
  }

  void tailHint(int slot) {
    hints[TAIL_HINT] = slot;
  }
}
