package dev.pool.internal.engine;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The threads parked on one future, in a ring from which each can leave in constant time. */
final class Waiters {
  static final class Waiter {
    private final Thread thread = Thread.currentThread();
    private Waiter previous = this;
    private Waiter next = this;
  }

  private @Nullable Waiter first;

  /** Once set, the ring is frozen, so that it can be walked without the lock. */
  private boolean released;

  synchronized Waiter join() {
    Waiter waiter = new Waiter();
    if (released) {
      return waiter;
    }
    if (first == null) {
      first = waiter;
    } else {
      waiter.next = first;
      waiter.previous = first.previous;
      first.previous.next = waiter;
      first.previous = waiter;
    }
    return waiter;
  }

  synchronized void leave(Waiter waiter) {
    if (released) {
      return;
    }
    waiter.previous.next = waiter.next;
    waiter.next.previous = waiter.previous;
    if (first == waiter) {
      first = waiter.next == waiter ? null : waiter.next;
    }
  }

  /** Unparks all, and returns whether there were any. */
  boolean releaseAll() {
    Waiter ring;
    synchronized (this) {
      ring = first;
      first = null;
      released = true;
    }
    if (ring == null) {
      return false;
    }
    Waiter waiter = ring;
    do {
      LockSupport.unpark(waiter.thread);
      waiter = waiter.next;
    } while (waiter != ring);
    return true;
  }
}
