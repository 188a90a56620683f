package dev.pool.internal.lending;

import static dev.pool.internal.sync.Clock.FOREVER;
import static java.util.Objects.requireNonNull;

import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.base.RunState;
import dev.pool.internal.lending.Place.Spare;
import dev.pool.internal.lending.Place.Trust;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.task.Family;
import dev.pool.internal.task.NestedWait;
import dev.pool.internal.worker.BlockedCallers.Caller;
import dev.pool.internal.worker.IdleWorkers;
import dev.pool.internal.worker.Loans;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import dev.pool.internal.worker.Workers;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * While the newest thread in a {@link Place} waits and no worker is free, one queued task runs
 * there, on a spare thread, where it cannot see its parent's thread-locals. Which task depends on
 * the wait:
 *
 * <ul>
 *   <li>A wait on our own future is <b>told</b> to the pool, and lends at once, to what it needs.
 *   <li>Any other future or latch is <b>found</b> by the {@link WaitWatch}. It may be a slow remote
 *       call, so it lends only when every worker waits, and only to its task's {@link Family}: to
 *       the futures in it, or for a latch to any task. A future can also be completed by a plain
 *       task, so after a second in which nothing has moved, any child gets its turn.
 *   <li>A wait for room lends to the task in its hand.
 * </ul>
 *
 * <p>A wait can end while the task that it lent to still runs, as a timed one does. Its task then
 * goes on, but its worker takes no other until the place is back.
 *
 * <p>A lending that meets a full heap is simply not made, and the watch tries again.
 */
public final class Lending implements Loans {
  private static final long SPARE_LINGER_NANOS = 2_000_000_000L;
  private static final long STUCK_NANOS = 1_000_000_000;
  private static final long FIRST_NAP_NANOS = 1_000_000;
  private static final long LONGEST_NAP_NANOS = 16_000_000;

  private final RunState runState;
  private final TaskQueue queue;
  private final IdleWorkers idle;
  private final Roster roster;
  private final Families families;
  private final Keys keys;
  private final WaitWatch watch;
  private final PoolLog log;
  private final PoolEvents events;

  /** Guarded by this, as are all places. */
  private final Spares spares;

  private final Lender lender;

  // Only the watch uses these, one look after the other.
  private long completedBefore = -1;
  private long movedAt;

  public Lending(
      RunState runState,
      TaskQueue queue,
      IdleWorkers idle,
      Roster roster,
      Workers workers,
      Families families,
      UnaryOperator<Runnable> leaderOf,
      WaitWatch watch,
      PoolLog log,
      PoolEvents events) {
    this.runState = runState;
    this.queue = queue;
    this.idle = idle;
    this.roster = roster;
    this.families = families;
    this.keys = new Keys(leaderOf, roster);
    this.watch = watch;
    this.log = log;
    this.events = events;
    this.spares = new Spares(workers);
    this.lender = new Lender(runState, queue, roster, families, keys, spares, watch);
  }

  /** Notes a wait for a future, if it is on a thread of this pool. */
  public @Nullable NestedWait begin(
      Future<?> future, Consumer<NestedWait> nameNeeds, long patience) {
    Worker worker = roster.current();
    if (worker == null) {
      return null;
    }
    Wait wait = new Wait(worker, future, null, log.pool, patience == FOREVER);
    nameNeeds.accept(wait);
    return tell(worker, wait);
  }

  private Wait tell(Worker worker, Wait wait) {
    worker.nestedWait(wait);
    try {
      keys.refuseIfBehindOwnKey(worker);
      lendPlaceOf(worker, Trust.NONE);
    } catch (VirtualMachineError noRoom) {
      // The watch tries again.
    } catch (RuntimeException | Error failure) {
      wait.close();
      throw failure;
    }
    watch.wake();
    return wait;
  }

  /** The same for a wait for room, which the tasks before this one in its key's line may end. */
  public @Nullable NestedWait beginWaitForRoom(Caller self, @Nullable Runnable leader) {
    Worker worker = roster.current();
    if (worker == null) {
      return null;
    }
    Wait wait = new Wait(worker, null, self, log.pool, false);
    if (leader != null) {
      wait.needs(leader, false);
      wait.needsUnknown();
    }
    return tell(worker, wait);
  }

  /** Runs a task that is in no queue in the place of this thread's task, if that can be done. */
  public synchronized boolean lendTo(Runnable inHand) {
    Worker self = roster.current();
    Place place = self == null ? null : spares.placeOf(self);
    return place != null && place.newest() == self && lender.lendTo(place, inHand);
  }

  /**
   * Waits, after a wait for room, until this thread's place is back. It does not wait for a task
   * that is held up itself, perhaps by this thread, nor while a worker is idle.
   */
  public void awaitOwnPlace(NestedWait forRoom, long deadline) {
    forRoom.close();
    Worker self = ((Wait) forRoom).worker;
    self.awaitsPlace = true;
    try {
      boolean heldUp = false;
      for (long nap = FIRST_NAP_NANOS;
          !hasPlaceBack(self);
          nap = Math.min(2 * nap, LONGEST_NAP_NANOS)) {
        boolean before = heldUp;
        heldUp = isNewestHeldUp(self);
        if ((before && heldUp)
            || idle.count() > 0
            || Clock.now() >= deadline
            || Thread.currentThread().isInterrupted()) {
          return;
        }
        LockSupport.parkNanos(this, nap);
      }
    } catch (VirtualMachineError noRoom) {
      // The task has been accepted, so this call must not throw.
    } finally {
      self.awaitsPlace = false;
    }
  }

  private synchronized boolean isNewestHeldUp(Worker self) {
    Place place = spares.placeOf(self);
    Spare newest = place == null ? null : place.spares.first();
    return newest != null
        && newest.task == null
        && Blockers.isHeldUp(requireNonNull(newest.worker));
  }

  @Override
  public void taskEnded(Worker worker) {
    families.taskEnded(worker);
    if (worker.hasLent) {
      worker.becomeBusy(); // Its place is at work, so admission must not count on it.
      worker.awaitsPlace = true;
      while (worker.hasLent) {
        Thread.interrupted();
        LockSupport.park(this);
      }
      worker.awaitsPlace = false;
      worker.forgetLastEnd();
      worker.becomeFree();
    }
  }

  private synchronized boolean hasPlaceBack(Worker worker) {
    return spares.hasPlaceBack(worker);
  }

  /** Looks at all waits, told or not. */
  public void look() {
    List<Worker> all = roster.stream().toList();
    Trust trust = judge(all);
    if (queue.size() > 0) {
      watch.stayAlert();
    }
    for (Worker worker : all) {
      keys.refuseIfBehindOwnKey(worker);
      if (!worker.spare && (worker.hasLent || Blockers.awaitsResult(worker))) {
        lendPlaceOf(worker, trust);
      }
      Family family = worker.family();
      if (family != null) {
        families.prune(family);
      }
    }
  }

  private Trust judge(List<Worker> all) {
    long now = Clock.now();
    long completed = roster.completed();
    boolean allWait = all.stream().allMatch(worker -> worker.spare || Blockers.isHeldUp(worker));
    boolean stuck = allWait && completed == completedBefore && now - movedAt >= STUCK_NANOS;
    if (stuck || !allWait || completed != completedBefore) {
      movedAt = now;
      completedBefore = completed;
    }
    return stuck ? Trust.ANY : allWait ? Trust.LIKELY : Trust.NONE;
  }

  private void lendPlaceOf(Worker worker, Trust trust) {
    if (idle.count() == 0 && queue.hasTask()) {
      synchronized (this) {
        Place place = spares.placeOf(worker);
        if (place != null) {
          place.trust = trust == Trust.NONE ? place.trust : trust;
          lender.lend(place);
        }
      }
    }
  }

  @Override
  public @Nullable Runnable nextFor(Worker worker) {
    long leaveAt = Clock.in(SPARE_LINGER_NANOS);
    while (true) {
      Runnable task;
      boolean mustClaim;
      synchronized (this) {
        Spare spare = spares.of(worker);
        if (spare == null) {
          return null;
        }
        if (spare.task == null && spare.place != null) {
          passOn(spare, spare.place);
        }
        if (spare.task == null && (!runState.isRunning() || Clock.now() >= leaveAt)) {
          spares.retire(spare);
          return null;
        }
        task = spare.task;
        mustClaim = spare.mustClaim;
        spare.task = null;
      }
      if (task == null) {
        Thread.interrupted();
        LockSupport.parkNanos(this, leaveAt - Clock.now());
      } else if (!mustClaim) {
        return task;
      } else if (queue.remove(task)) { // Only now, so that a spare that fails loses nothing.
        events.placeFreed();
        return task;
      }
    }
  }

  /** Gives a place back, and lends it again if it can: then to this spare, which is on top. */
  private void passOn(Spare spare, Place place) {
    spares.unseat(spare, place);
    Thread.interrupted(); // It was meant for the last task.
    Wait wait = Wait.of(place.newest());
    if (wait != null && wait.forRoom != null) {
      wait.forRoom.wake(); // It could not lend to the task in its hand while this spare was there.
    }
    try {
      lender.lend(place);
    } catch (VirtualMachineError noRoom) {
      // The watch tries again.
    }
  }

  /** Lets the idle spares see that the pool is shut down. */
  public synchronized void wakeSpares() {
    spares.wakeIdle();
  }
}
