package dev.pool.internal.timer;

import static dev.pool.internal.sync.BriefLock.FREE;

import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * A timer's way in. Each thread adds to its own {@link Inbox}, and whoever reads the wheel empties
 * them all into it first. The wheel's lock is taken before an inbox's.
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

  @SuppressWarnings("unchecked")
  Inboxes(BriefLock wheelLock, TimerWheel<A> wheel, int count) {
    this.wheelLock = wheelLock;
    this.wheel = wheel;
    all = (Inbox<A>[]) new Inbox<?>[count];
    Arrays.setAll(all, Inbox::new);
  }

  /** Adds an alarm, unless the timer is closed. */
  boolean add(A alarm) {
    Inbox<A> inbox = all[Inbox.indexForCurrentThread() & (all.length - 1)];
    lockWithRoom(inbox);
    try {
      if (closed) {
        return false;
      }
      inbox.add(alarm);
      return true;
    } finally {
      inbox.state = FREE;
    }
  }

  /** Adds an alarm if there is a kept place for it and the timer's thread need not be woken. */
  public boolean addInKeptPlace(A alarm) {
    Inbox<A> inbox = all[Inbox.indexForCurrentThread() & (all.length - 1)];
    if (inbox.keptPlaces == 0) {
      return false; // Only a hint, read without the lock.
    }
    lockWithRoom(inbox);
    try {
      if (inbox.keptPlaces == 0 || closed || alarm.dueAt() < looksBy) {
        return false;
      }
      inbox.add(alarm);
      inbox.keptPlaces--;
      return true;
    } finally {
      inbox.state = FREE;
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
  void emptyAll() {
    for (Inbox<A> inbox : all) {
      empty(inbox);
    }
  }

  private void empty(Inbox<A> inbox) {
    inbox.lock();
    try {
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
      return inbox.remove(alarm);
    } finally {
      inbox.state = FREE;
    }
  }

  /** The same, but it is counted and leaves a kept place. */
  public boolean withdraw(A alarm) {
    Inbox<A> inbox = all[Inbox.indexOf(alarm)];
    inbox.lock();
    try {
      if (!inbox.canKeepPlace() || !inbox.remove(alarm)) {
        return false;
      }
      inbox.keptPlaces++;
      inbox.withdrawn++;
      return true;
    } finally {
      inbox.state = FREE;
    }
  }

  /** Gives all kept places to their owner, at a moment when no other can arise. */
  public int returnKeptPlaces(IntUnaryOperator owner) {
    int kept = 0;
    int locked = 0;
    try {
      for (Inbox<A> inbox : all) {
        inbox.lock();
        locked++;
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
      count += inbox.withdrawn;
      inbox.state = FREE;
    }
    return count;
  }
}
