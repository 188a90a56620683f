package dev.pool.internal.queue;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * The count of a {@link SegmentQueue}'s reserved places. The queue sets places aside in bulk and
 * counts them as reserved, so that taking one and releasing one need no lock. It takes the rest
 * back whenever the count has to be exact.
 */
final class Reservations {
  /** The most places that are set aside at once. */
  static final int BULK = 254;

  private static final AtomicLongFieldUpdater<Reservations> ASIDE =
      AtomicLongFieldUpdater.newUpdater(Reservations.class, "aside");
  private static final AtomicLongFieldUpdater<Reservations> RUN =
      AtomicLongFieldUpdater.newUpdater(Reservations.class, "run");
  private static final AtomicLongFieldUpdater<Reservations> DROPPED =
      AtomicLongFieldUpdater.newUpdater(Reservations.class, "dropped");

  // Callers take places and workers release them, so each side has a cache line of its own.
  @SuppressWarnings("UnusedVariable")
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6;

  private volatile long aside;

  /** All ever reserved or set aside, less those taken back. Guarded by the queue's lock. */
  private long made;

  @SuppressWarnings("UnusedVariable")
  private long pad7, pad8, pad9, pad10, pad11, pad12, pad13;

  // Apart, or a run of cancels would look like workers that keep up, and no idle one would come.
  private volatile long run;
  private volatile long dropped;

  @SuppressWarnings("UnusedVariable")
  private long pad14, pad15, pad16, pad17, pad18, pad19, pad20;

  /** Returns the ticket of whatever fills the slot at this position. */
  static long ticketAt(long position) {
    return position * (BULK + 1) + BULK;
  }

  /** Takes a place that was set aside. Its ticket lies just before that of the next free slot. */
  long take(long tailPosition) {
    for (long left = aside; left > 0; left = aside) {
      if (ASIDE.compareAndSet(this, left, left - 1)) {
        return ticketAt(tailPosition) - left;
      }
    }
    return TaskQueue.REFUSED;
  }

  void release() {
    DROPPED.incrementAndGet(this);
  }

  void releaseToRun() {
    RUN.incrementAndGet(this);
  }

  long run() {
    return run;
  }

  long released() {
    return run + dropped;
  }

  // The rest needs the queue's lock.

  long count() {
    return made - released();
  }

  void add(long places) {
    made += places;
  }

  void setAside(long places) {
    made += places;
    ASIDE.addAndGet(this, places);
  }

  /** Returns whether any were set aside. */
  boolean takeBack() {
    long unused = aside == 0 ? 0 : ASIDE.getAndSet(this, 0);
    made -= unused;
    return unused > 0;
  }
}
