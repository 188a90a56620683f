package dev.pool.internal.worker;

import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.Clock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Callers that wait for room. Each freed place or thread wakes the one that has waited longest,
 * which then tries again like any newcomer. If that one is behind a busy key it cannot use a
 * thread, so the first that can is woken too. No event but {@link #signalAll} wakes more than two.
 */
public final class BlockedCallers {
  /** What would let a caller's task in. */
  public enum Need {
    PLACE_OR_THREAD,
    /** Its key is busy. */
    PLACE,
    /** Its key is full, and only whoever keeps the key's line knows when that ends. */
    ROOM_IN_KEY
  }

  /** The current thread, for one wait. */
  public static final class Caller {
    private final Thread thread = Thread.currentThread();
    private final Spot amongAll = new Spot(this);
    private final Spot forPlace = new Spot(this);
    private final Spot forThread = new Spot(this);
    private volatile boolean awake;

    /** Whether it has been given a {@link #signal}, which took it out of the lines. */
    private boolean signalled;

    /** Makes it try again. */
    public void wake() {
      if (!awake) {
        awake = true;
        LockSupport.unpark(thread);
      }
    }
  }

  private static final class Spot extends Chain.Link {
    final Caller caller;

    Spot(Caller caller) {
      this.caller = caller;
    }
  }

  private final TaskQueue queue;
  private final Chain<Spot> all = new Chain<>();
  private final Chain<Spot> forPlace = new Chain<>();
  private final Chain<Spot> forThread = new Chain<>();
  private volatile boolean anyWaiting;

  public BlockedCallers(TaskQueue queue) {
    this.queue = queue;
  }

  /**
   * Returns whether an attempt succeeded before the deadline and a shutdown. The {@code lack} says
   * what the latest attempt has needed.
   */
  public boolean await(Caller self, BooleanSupplier attempt, Supplier<Need> lack, long deadline)
      throws InterruptedException {
    boolean admitted = false;
    Need need = lack.get();
    try {
      while (true) {
        // Always try after joining the lines, or room freed just before would wake nobody.
        stand(self, need);
        admitted = attempt.getAsBoolean();
        if (admitted || queue.isClosed()) {
          return admitted;
        }
        Need before = need;
        need = lack.get();
        if (need != before) {
          stand(self, need);
          signal(); // What it was woken for may suit the next.
          self.awake = true;
        }
        if (!sleep(self, deadline)) {
          return false;
        }
      }
    } finally {
      // One whose key has become free may have taken a thread, and left the place.
      leave(self, !admitted || need != Need.PLACE_OR_THREAD);
    }
  }

  private boolean sleep(Caller self, long deadline) throws InterruptedException {
    while (true) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      long left = deadline - Clock.now();
      if (left <= 0 || self.awake) {
        return left > 0;
      }
      LockSupport.parkNanos(this, left);
    }
  }

  private synchronized void stand(Caller self, Need need) {
    keep(all, self.amongAll, true);
    keep(forPlace, self.forPlace, need != Need.ROOM_IN_KEY);
    keep(forThread, self.forThread, need == Need.PLACE_OR_THREAD);
    self.signalled = false;
    self.awake = false;
    anyWaiting = forPlace.size() > 0;
  }

  /** Has a caller in a line or not. One that a signal took from the front goes back there. */
  private static void keep(Chain<Spot> line, Spot spot, boolean wanted) {
    if (!wanted) {
      line.remove(spot);
    } else if (!spot.isLinked() && spot.caller.signalled) {
      line.addFirst(spot);
    } else if (!spot.isLinked()) {
      line.addLast(spot);
    }
  }

  private synchronized void leave(Caller self, boolean mayLeaveRoom) {
    all.remove(self.amongAll);
    forPlace.remove(self.forPlace);
    forThread.remove(self.forThread);
    anyWaiting = forPlace.size() > 0;
    if (self.signalled || mayLeaveRoom) {
      signal(); // A wake-up that this caller did not use belongs to the next.
    }
  }

  /** Says that there may be room for one more task. */
  public void signal() {
    if (anyWaiting) {
      signalFirst();
    }
  }

  private synchronized void signalFirst() {
    Spot first = forPlace.first();
    Spot firstForThread = forThread.first();
    if (first != null) {
      boolean usesThread = first.caller.forThread.isLinked();
      signal(first.caller);
      if (!usesThread && firstForThread != null) {
        signal(firstForThread.caller);
      }
    }
    anyWaiting = forPlace.size() > 0;
  }

  private void signal(Caller caller) {
    forPlace.remove(caller.forPlace);
    forThread.remove(caller.forThread);
    caller.signalled = true;
    caller.wake();
  }

  public synchronized void signalAll() {
    for (Spot spot = all.first(); spot != null; spot = all.after(spot)) {
      spot.caller.wake();
    }
  }
}
