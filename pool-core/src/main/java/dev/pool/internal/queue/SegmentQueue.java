package dev.pool.internal.queue;

import static dev.pool.internal.queue.Segment.SIZE;
import static dev.pool.internal.sync.BriefLock.FREE;

import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.Entry;
import java.util.function.Predicate;

/**
 * The FIFO queue: the way into a {@link SegmentList}, within an exact capacity, until it is closed.
 *
 * <p>An offer takes no lock, except where it meets the capacity. All rare work shares one lock, and
 * that keeps the capacity exact: under it, the number of places ever freed is {@code head position
 * + dead - reserved}. That number falls only in {@link #setPlacesAside}, so a stale copy of it plus
 * the capacity is a safe limit for producers. Adding allocates before it changes anything.
 */
public final class SegmentQueue extends SegmentList {
  private static final int NO_LIMIT = Integer.MAX_VALUE;
  private static final int LITTLE_ROOM = 32;

  /** Positions below this one are known to be within the capacity. */
  private volatile long limit;

  /**
   * The head's position when an offer last found the queue full, or -1. It stays full, and refuses
   * without the lock, until that slot is taken, a place is released or the lock's holder frees one.
   */
  private volatile long fullAt = -1;

  private volatile long releasedWhenFull;

  private volatile boolean closed;

  // Guarded by the lock.
  private int capacity;
  private final Reservations reserved = new Reservations();

  /** The latest room has come from a cancel or an eviction, which says nothing of the workers. */
  private boolean removedLately;

  public SegmentQueue(int capacity) {
    this.capacity = capacity;
  }

  @Override
  public boolean offer(Runnable task, int overdraft) {
    Segment segment = tail;
    int slot = segment.tailHint();
    // Nearly always the hint is right and there is room.
    if (slot < SIZE - 1 && segment.base + slot < limit) {
      if (fill(segment, slot, task)) {
        return true;
      }
      Backoff.afterLostRace(0);
    }
    return !(overdraft == 0 && isStillFull()) && put(task, overdraft, false) != REFUSED;
  }

  private boolean isStillFull() {
    long position = fullAt;
    Segment segment = head;
    long slot = position - segment.base;
    return slot >= 0
        && slot < SIZE
        && segment.get((int) slot) != Mark.TAKEN
        && reserved.released() == releasedWhenFull;
  }

  @Override
  void removed() {
    removedLately = true;
    mayHaveRoom();
  }

  private void mayHaveRoom() {
    if (fullAt >= 0) {
      fullAt = -1;
    }
  }

  /** Fills the first empty slot and returns its position. */
  private long put(Object item, int overdraft, boolean locked) {
    Segment segment = tail;
    int slot = segment.tailHint();
    int lostRaces = 0;
    while (true) {
      if (slot == SIZE) {
        segment = advanceTail(segment);
        slot = segment.tailHint();
        continue;
      }
      Object found = segment.get(slot);
      if (found == Mark.CLOSED) {
        return REFUSED;
      }
      if (found != null) {
        slot = Math.max(slot + 1, segment.tailHint());
        continue;
      }
      long position = segment.base + slot;
      if (position >= limit
          && !(locked ? hasRoomAt(position, overdraft) : lockAndAsk(position, overdraft))) {
        return REFUSED;
      }
      if (slot == SIZE - 1 && item != Mark.CLOSED) {
        segment.nextOrNew();
      }
      if (fill(segment, slot, item)) {
        if (item == Mark.REMOVED) {
          countRemoved(segment);
        }
        return position;
      }
      Backoff.afterLostRace(lostRaces++);
    }
  }

  private boolean lockAndAsk(long position, int overdraft) {
    boolean fits;
    int nearlyFullAt = 0;
    lock.lock();
    try {
      fits = hasRoomAt(position, overdraft);
      if (fits && limit - position < Math.min(capacity / 2, LITTLE_ROOM)) {
        nearlyFullAt = removedLately ? 0 : capacity;
      }
      removedLately = false;
    } finally {
      lock.state = FREE;
    }
    // Close behind the workers it would be back here at once, taking their cache line each time.
    if (nearlyFullAt > 0) {
      Backoff.whileWorkersMakeRoom(nearlyFullAt);
    }
    return fits;
  }

  private boolean hasRoomAt(long position, int overdraft) {
    // The true head, not its hint: a hint written backwards would refuse a task that fits.
    if (capacity == UNBOUNDED) {
      limit = Long.MAX_VALUE;
      return true;
    }
    long released = reserved.released();
    long start = advanceHead();
    if (position >= start + dead - reserved.count() + capacity && reserved.takeBack()) {
      return hasRoomAt(position, overdraft);
    }
    long exact = start + dead - reserved.count() + capacity;
    limit = exact;
    if (position >= exact) {
      if (releasedWhenFull != released) {
        releasedWhenFull = released;
      }
      fullAt = start;
    }
    return overdraft == NO_LIMIT || position - overdraft < exact;
  }

  @Override
  public long reserve(int overdraft) {
    Segment segment = tail;
    long ticket = reserved.take(segment.base + segment.tailHint());
    return ticket == REFUSED ? reserveSlot(overdraft) : ticket;
  }

  private long reserveSlot(int overdraft) {
    lock.lock();
    try {
      // Using up a slot puts the reservation in one order with offers that take no lock.
      long position = put(Mark.REMOVED, overdraft, true);
      if (position == REFUSED) {
        return REFUSED;
      }
      reserved.add(1);
      setPlacesAside(position);
      return Reservations.ticketAt(position);
    } finally {
      lock.state = FREE;
    }
  }

  private void setPlacesAside(long position) {
    reserved.takeBack();
    long end = capacity == UNBOUNDED ? Long.MAX_VALUE : freedPlaces() + capacity;
    long places = Math.min(Reservations.BULK, (end - position) / 2);
    if (places > 0) {
      // Lower the limit first and look second. An offer reads the limit after it has found its
      // slot, so only the first empty slot can still be filled by the old one.
      limit = end - places;
      if (tailPosition() < end - places) {
        reserved.setAside(places);
      }
    }
  }

  @Override
  public void release() {
    reserved.release();
  }

  @Override
  public void releaseToRun() {
    reserved.releaseToRun();
  }

  @Override
  public void append(Runnable task, boolean intoReservedPlace) {
    lock.lock();
    try {
      if (put(task, NO_LIMIT, true) == REFUSED) {
        appendBeforeClosedMark(task);
      }
      if (intoReservedPlace) {
        reserved.add(-1);
        mayHaveRoom();
      }
    } finally {
      lock.state = FREE;
    }
  }

  private void appendBeforeClosedMark(Runnable task) {
    long position = tailPosition();
    Segment segment = tail;
    while (position >= segment.base + SIZE) {
      segment = advanceTail(segment);
    }
    int slot = (int) (position - segment.base);
    // The new marker first, so that the queue is never open in between.
    if (slot + 1 < SIZE) {
      segment.set(slot + 1, Mark.CLOSED);
    } else {
      segment.nextOrNew().set(0, Mark.CLOSED);
    }
    tellPlace(task, segment, slot);
    segment.set(slot, task);
    segment.tailHint(slot + 1);
  }

  private long freedPlaces() {
    long position = advanceHead();
    return position + dead - reserved.count();
  }

  @Override
  public Exchange exchangeOldest(Runnable task, Predicate<Runnable> mayGo) {
    lock.lock();
    try {
      long start = advanceHead();
      Segment segment = head;
      int slot = (int) (start - segment.base);
      Object oldest = slot < SIZE ? segment.get(slot) : null;
      // A task that holds a reserved place may be older.
      if (oldest instanceof Entry
          || !(oldest instanceof Runnable bare)
          || reserved.count() > 0
          || !isStillFull()
          || !mayGo.test(bare)
          || !fillBeyondLimit(task)) {
        return Exchange.NOTHING;
      }
      // Whoever takes the oldest pays for the newcomer's place, and only the lock's holder counts.
      boolean evicted = take(segment, slot, oldest);
      hasRoomAt(tailPosition(), 0);
      return evicted ? Exchange.EVICTED : Exchange.ADDED;
    } finally {
      lock.state = FREE;
    }
  }

  /** Leaves the limit as it is, or another offer could get a place that a poll has just freed. */
  private boolean fillBeyondLimit(Runnable task) {
    long position = tailPosition();
    Segment segment = tail;
    long slot = position - segment.base;
    if (position < limit || slot < 0 || slot >= SIZE) {
      return false;
    }
    if (slot == SIZE - 1) {
      segment.nextOrNew();
    }
    return !closed && fill(segment, (int) slot, task);
  }

  @Override
  public int size() {
    lock.lock();
    try {
      reserved.takeBack();
      long end = tailPosition();
      return (int) Math.min(Integer.MAX_VALUE, Math.max(reserved.count(), end - freedPlaces()));
    } finally {
      lock.state = FREE;
    }
  }

  @Override
  public long progress() {
    Segment segment = head;
    return segment.base + segment.headHint() + reserved.run();
  }

  @Override
  public void setCapacity(int capacity) {
    lock.lock();
    try {
      this.capacity = capacity;
      limit = 0;
      reserved.takeBack();
      mayHaveRoom();
    } finally {
      lock.state = FREE;
    }
  }

  @Override
  public void close() {
    lock.lock();
    try {
      reserved.takeBack();
      closed = true;
      // The marker puts closing in one order with the offers. With only the flag:
      //   caller: finds the queue open
      //   closer: closes; the workers find the queue empty and end
      //   caller: adds a task that nobody will run
      put(Mark.CLOSED, NO_LIMIT, true);
    } finally {
      lock.state = FREE;
    }
  }

  @Override
  public boolean isClosed() {
    return closed;
  }
}
