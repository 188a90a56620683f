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
 * The FIFO queue: linked segments of slots, each slot used once.
 *
 * <pre>
 * empty → task → TAKEN               offer and poll, one CAS each
 *         task → task                an eviction within a key
 *         task → REMOVED → TAKEN     a cancel; the head passes it under the lock
 * empty → REMOVED → TAKEN            a reservation, which leaves its mark in the order
 * empty → CLOSED → task              close; append moves the marker one slot on
 * </pre>
 *
 * <p>Offer and poll take no lock, except once per segment and where they meet a removed slot or the
 * capacity. All rare work shares one lock, and that keeps the capacity exact: under it, the number
 * of places ever freed is {@code head position + dead - reserved}. That number falls only in {@link
 * #setPlacesAside}, so a stale copy of it plus the capacity is a safe limit for producers.
 *
 * <p>Only adding allocates, and before it changes anything: a full segment always has a successor.
 */
public final class SegmentQueue implements TaskQueue {
  private enum Mark {
    TAKEN,
    REMOVED,
    CLOSED
  }

  private static final int NO_LIMIT = Integer.MAX_VALUE;
  private static final int LITTLE_ROOM = 32;
  private static final int LOOKS_BEFORE_QUEUING = 64;
  private static final Candidate GONE = new Candidate(() -> {}, 0, 0);
  private static final AtomicReferenceFieldUpdater<SegmentQueue, Segment> TAIL =
      AtomicReferenceFieldUpdater.newUpdater(SegmentQueue.class, Segment.class, "tail");

  private final BriefLock lock = new BriefLock();
  private volatile Segment head;
  private volatile Segment tail;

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

  /** Removed slots at or after the head, those of unlinked segments included. */
  private long dead;

  /** The latest room has come from a cancel or an eviction, which says nothing of the workers. */
  private boolean removedLately;

  /** No entry before this position is still to be found on demand. */
  private long placedUpTo;

  public SegmentQueue(int capacity) {
    this.capacity = capacity;
    head = new Segment(this, null);
    tail = head;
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

  private void mayHaveRoom() {
    if (fullAt >= 0) {
      fullAt = -1;
    }
  }

  private static boolean fill(Segment segment, int slot, Object item) {
    tellPlace(item, segment, slot);
    if (!segment.swap(slot, null, item)) {
      return false;
    }
    // The hint stops at the closed marker, or a producer could step over it.
    segment.tailHint(item == Mark.CLOSED ? slot : slot + 1);
    return true;
  }

  private static void tellPlace(Object item, Segment segment, int slot) {
    if (item instanceof Entry entry && Entries.holderOf(entry) != Entries.ON_DEMAND) {
      Entries.holder(entry, segment);
      Entries.slot(entry, slot);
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

  private Segment advanceTail(Segment full) {
    Segment next = requireNonNull(full.next);
    if (next == full) {
      next = head;
    }
    TAIL.compareAndSet(this, full, next);
    return next;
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

  private static boolean take(Segment segment, int slot, Object task) {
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
  private long advanceHead() {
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

  private long freedPlaces() {
    long position = advanceHead();
    return position + dead - reserved.count();
  }

  /** Returns the position of the first slot that is empty or closed. */
  private long tailPosition() {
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
    removedLately = true;
    return true;
  }

  /** Unlinks a segment once it is all dead, or cancels behind one waiting task would pile up. */
  private void countRemoved(Segment segment) {
    dead++;
    mayHaveRoom();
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
