package dev.pool.internal.timer;

import static dev.pool.internal.sync.BriefLock.FREE;

import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;

/**
 * A timer's way in. Each thread adds to its own {@link Inbox}, and whoever reads the wheel empties
 * them all into it first, unless nothing that it looks for can be in them. The wheel's lock is
 * taken before an inbox's.
 *
 * <p>An alarm that is withdrawn from an inbox keeps its place there for the next one. So an owner
 * that limits its alarms touches no shared counter to set and cancel a timeout.
 */
public final class Inboxes<A extends Entry & Alarm> {
  private final Inbox<A>[] all;
  private final BriefLock wheelLock;
  private final TimerWheel<A> wheel;

  // The timer writes these two before it empties the inboxes.
  volatile boolean closed;

  /** When the timer's thread will next look, at the latest; 0 while it is being woken. */
  volatile long looksBy = Clock.NEVER;

  /** No alarm in an inbox is due before this. It seldom changes, so all cores keep a copy. */
  private final AtomicLong earliest = new AtomicLong(Clock.NEVER);

  @SuppressWarnings("unchecked")
  Inboxes(BriefLock wheelLock, TimerWheel<A> wheel, int count) {
    this.wheelLock = wheelLock;
    this.wheel = wheel;
    all = (Inbox<A>[]) new Inbox<?>[count];
    Arrays.setAll(all, Inbox::new);
  }

  /** Adds an alarm, unless the timer is closed. */
  boolean add(A alarm) {
    Inbox<A> inbox = own();
    lockWithRoom(inbox);
    try {
      if (closed) {
        return false;
      }
      inbox.settle();
      put(alarm, inbox);
      return true;
    } finally {
      inbox.state = FREE;
    }
  }

  /** Adds an alarm if there is a kept place for it and the timer's thread need not be woken. */
  public boolean addInKeptPlace(A alarm) {
    Inbox<A> inbox = own();
    if (!inbox.mayHaveKeptPlace()) {
      return false;
    }
    lockWithRoom(inbox);
    boolean fits;
    try {
      inbox.settle();
      fits = inbox.keptPlaces > 0 && !closed && alarm.dueAt() >= looksBy;
      if (fits) {
        put(alarm, inbox);
        inbox.keptPlaces--;
      }
    } catch (Throwable failure) {
      inbox.state = FREE;
      throw failure;
    }
    inbox.release();
    return fits;
  }

  /** Gives an alarm that will not wait here its number of arrival. */
  void number(A alarm) {
    Inbox<A> inbox = own();
    inbox.lock();
    try {
      inbox.number(alarm);
    } finally {
      inbox.state = FREE;
    }
  }

  private Inbox<A> own() {
    return all[(int) Thread.currentThread().getId() & (all.length - 1)];
  }

  private void put(A alarm, Inbox<A> locked) {
    noteDue(alarm.dueAt());
    locked.add(alarm);
  }

  private void noteDue(long dueAt) {
    long known = earliest.get();
    while (dueAt < known && !earliest.compareAndSet(known, dueAt)) {
      known = earliest.get();
    }
  }

  private void lockWithRoom(Inbox<A> inbox) {
    inbox.lock();
    while (inbox.isFull()) {
      inbox.state = FREE;
      wheelLock.lock();
      try {
        empty(inbox);
      } finally {
        wheelLock.state = FREE;
      }
      inbox.lock();
    }
  }

  /** Needs the wheel's lock. */
  void emptyIfAnyDue(long time) {
    if (earliest.get() <= time) {
      emptyAll();
    }
  }

  /** Needs the wheel's lock. */
  void emptyAll() {
    // First, and a caller notes its time under its inbox's lock. Otherwise:
    //   this thread: empties an inbox
    //   caller:      adds an alarm there, and notes its time
    //   this thread: forgets that time, so a later alarm can overtake that one
    earliest.set(Clock.NEVER);
    try {
      for (Inbox<A> inbox : all) {
        empty(inbox);
      }
    } catch (VirtualMachineError noRoom) {
      earliest.set(0);
      throw noRoom;
    }
  }

  private void empty(Inbox<A> inbox) {
    inbox.lock();
    try {
      inbox.settle();
      inbox.moveTo(wheel);
    } finally {
      inbox.state = FREE;
    }
  }

  /** Removes an alarm if it is still in its inbox. */
  boolean remove(A alarm) {
    Inbox<A> inbox = all[Inbox.indexOf(alarm)];
    inbox.lock();
    try {
      inbox.settle();
      return inbox.remove(alarm);
    } finally {
      inbox.state = FREE;
    }
  }

  /** The same for one that {@link Alarm#isWithdrawn}, which is counted and leaves a kept place. */
  public boolean withdraw(A alarm) {
    Inbox<A> inbox = all[Inbox.indexOf(alarm)];
    if (inbox.withdrawFromTray(alarm)) {
      return true;
    }
    inbox.lock();
    boolean held;
    try {
      inbox.settle();
      held = inbox.withdraw(alarm);
    } catch (Throwable failure) {
      inbox.state = FREE;
      throw failure;
    }
    inbox.release();
    return held;
  }

  /** Gives all kept places to their owner, at a moment when no other can arise. */
  public int returnKeptPlaces(IntUnaryOperator owner) {
    int kept = 0;
    int locked = 0;
    try {
      for (Inbox<A> inbox : all) {
        inbox.lock();
        locked++;
        inbox.settle();
        kept += inbox.keptPlaces;
        inbox.keptPlaces = 0;
      }
      return owner.applyAsInt(kept);
    } finally {
      while (locked > 0) {
        all[--locked].state = FREE;
      }
    }
  }

  public long withdrawnCount() {
    long count = 0;
    for (Inbox<A> inbox : all) {
      inbox.lock();
      try {
        inbox.settle();
        count += inbox.withdrawn;
      } finally {
        inbox.state = FREE;
      }
    }
    return count;
  }
}
