package dev.pool.internal.lending;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.base.RunState;
import dev.pool.internal.lending.Place.Spare;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;
import dev.pool.internal.task.Family;
import dev.pool.internal.task.NestedWait;
import dev.pool.internal.task.Tasks;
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
 *       call, so it lends only when every worker waits, and only to its task's {@link Family}.
 *   <li>A wait for room lends to the task in its hand.
 * </ul>
 *
 * <p>A wait can end while the task that it lent to still runs, as a timed one does. Its task then
 * goes on, but its worker takes no other until the place is back.
 *
 * <p>A lending that meets a full heap is simply not made, and the watch tries again.
 */
public final class Lending implements Loans {
  /** How deep told waits may nest in one place. Deeper is taken for endless recursion. */
  private static final int MOST_SPARES = 256;

  /** A found wait cannot be refused, so it gets further before it is left to the stall report. */
  private static final int MOST_SPARES_UNTOLD = 4_096;

  private static final long SPARE_LINGER_NANOS = 2_000_000_000L;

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
  }

  /** Notes a wait for a future, if it is on a thread of this pool. */
  public @Nullable NestedWait begin(
      Future<?> future, Consumer<NestedWait> nameNeeds, long patience) {
    Worker worker = roster.current();
    if (worker == null) {
      return null;
    }
    Wait wait =
        new Wait(worker, future::isDone, log.pool, patience == FOREVER, Tasks.needsOnlyOne(future));
    nameNeeds.accept(wait);
    return tell(worker, wait);
  }

  private Wait tell(Worker worker, Wait wait) {
    worker.nestedWait(wait);
    try {
      keys.refuseIfBehindOwnKey(worker);
      lendPlaceOf(worker, false);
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
  public @Nullable NestedWait beginWaitForRoom(@Nullable Runnable leader) {
    Worker worker = roster.current();
    if (worker == null) {
      return null;
    }
    Wait wait = new Wait(worker, () -> false, log.pool, false, true);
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
    return place != null
        && runState.isRunning()
        && !keepsOrder()
        && place.spares.size() < MOST_SPARES
        && place.newest() == self
        && spares.seat(place, inHand, false);
  }

  /** A pool of one thread promises an order that a spare would break. */
  private boolean keepsOrder() {
    return runState.config().settings.maxSize() == 1;
  }

  /** Waits, after a wait for room, until this thread's place is back or the time is up. */
  public void awaitOwnPlace(NestedWait forRoom, long deadline) {
    forRoom.close();
    awaitPlace(((Wait) forRoom).worker, deadline, true);
  }

  @Override
  public void taskEnded(Worker worker) {
    families.taskEnded(worker);
    if (worker.hasLent) {
      worker.becomeBusy(); // Its place is at work, so admission must not count on it.
      awaitPlace(worker, Clock.NEVER, false);
      worker.becomeFree();
    }
  }

  private void awaitPlace(Worker self, long deadline, boolean interruptible) {
    self.awaitsPlace = true;
    while (!hasPlaceBack(self) && Clock.now() < deadline) {
      if (Thread.interrupted() && interruptible) {
        Thread.currentThread().interrupt();
        break;
      }
      LockSupport.parkNanos(this, deadline - Clock.now());
    }
    self.awaitsPlace = false;
  }

  private synchronized boolean hasPlaceBack(Worker worker) {
    return spares.hasPlaceBack(worker);
  }

  /** Looks at all waits, told or not. */
  public void look() {
    List<Worker> all = roster.stream().toList();
    boolean allWait = all.stream().allMatch(worker -> worker.spare || Blockers.isHeldUp(worker));
    for (Worker worker : all) {
      keys.refuseIfBehindOwnKey(worker);
      if (!worker.spare && (worker.hasLent || Blockers.awaitsResult(worker))) {
        lendPlaceOf(worker, allWait);
      }
      Family family = worker.family();
      if (family != null) {
        families.prune(family);
      }
    }
  }

  private void lendPlaceOf(Worker worker, boolean toFamily) {
    if (idle.count() == 0 && queue.hasTask()) {
      synchronized (this) {
        Place place = spares.placeOf(worker);
        if (place != null) {
          place.openToFamily |= toFamily;
          lend(place);
        }
      }
    }
  }

  /**
   * Only the newest may lend, or a child that waits for a remote call would let its siblings in.
   */
  private void lend(Place place) {
    Worker lender = place.newest();
    Wait wait = Wait.of(lender);
    if (runState.isStopped() || lender.awaitsPlace || !Blockers.awaitsResult(lender)) {
      return;
    }
    Runnable needed = wait == null ? null : wait.first(false, this::queuedFor);
    if (wait != null && needed != null) {
      lendOrRefuse(place, wait, needed);
    } else if (place.openToFamily && (wait == null || wait.hasUnknownNeeds())) {
      lendToFamily(place, lender.family());
    }
  }

  private void lendToFamily(Place place, @Nullable Family family) {
    if (family == null || keepsOrder() || place.spares.size() >= MOST_SPARES_UNTOLD) {
      return;
    }
    Runnable child = family.choose(families.mayWait, this::queuedFor);
    if (child != null && spares.seat(place, child, true)) {
      watch.hurry();
    }
  }

  private void lendOrRefuse(Place place, Wait wait, Runnable task) {
    String cause;
    if (keepsOrder()) {
      cause =
          "the pool's only thread waits for a task queued behind it. Raise max-size, or chain the tasks instead of waiting.";
    } else if (place.spares.size() >= MOST_SPARES) {
      cause = "waits are already nested on " + MOST_SPARES + " spare threads.";
    } else if (!spares.seat(place, task, true) && roster.stream().allMatch(Blockers::isHeldUp)) {
      cause = "all threads wait for this pool, and no spare thread could be started.";
    } else {
      return;
    }
    if (wait.endless && wait.first(true, this::queuedFor) != null) {
      wait.refuse(cause);
    }
  }

  /** Returns what has to leave the queue next for this task to get on, if anything. */
  private @Nullable Runnable queuedFor(Runnable task) {
    Runnable next = keys.leaderOf(task);
    // A timer that is not due, or a task that a policy took away, is waiting but not queued.
    if (next instanceof Entry entry) {
      return families.mayWait.test(next) && queue.holds(entry) ? next : null;
    }
    return queue.find(queued -> queued == next);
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
    try {
      lend(place);
    } catch (VirtualMachineError noRoom) {
      // The watch tries again.
    }
  }

  /** Lets the idle spares see that the pool is shut down. */
  public synchronized void wakeSpares() {
    spares.wakeIdle();
  }
}
