package dev.pool.internal.lending;

import dev.pool.internal.base.RunState;
import dev.pool.internal.lending.Place.Spare;
import dev.pool.internal.lending.Place.Trust;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Entry;
import dev.pool.internal.task.Family;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import org.jspecify.annotations.Nullable;

/** Chooses the task that runs in a place, or refuses the wait. {@link Lending} guards it. */
final class Lender {
  /** How deep told waits may nest in one place. Deeper is taken for endless recursion. */
  private static final int MOST_SPARES = 256;

  /** A found wait cannot be refused, so it gets further before it is left to the stall report. */
  private static final int MOST_SPARES_UNTOLD = 4_096;

  private final RunState runState;
  private final TaskQueue queue;
  private final Roster roster;
  private final Families families;
  private final Keys keys;
  private final Spares spares;
  private final WaitWatch watch;

  Lender(
      RunState runState,
      TaskQueue queue,
      Roster roster,
      Families families,
      Keys keys,
      Spares spares,
      WaitWatch watch) {
    this.runState = runState;
    this.queue = queue;
    this.roster = roster;
    this.families = families;
    this.keys = keys;
    this.spares = spares;
    this.watch = watch;
  }

  boolean lendTo(Place place, Runnable inHand) {
    return runState.isRunning()
        && !keepsOrder()
        && place.spares.size() < MOST_SPARES
        && spares.seat(place, inHand, false, null);
  }

  /** A pool of one thread promises an order that a spare would break. */
  private boolean keepsOrder() {
    return runState.config().settings.maxSize() == 1;
  }

  /**
   * Only the newest may lend, or a child that waits for a remote call would let its siblings in.
   */
  void lend(Place place) {
    Worker lender = place.newest();
    Wait wait = Wait.of(lender);
    if (runState.isStopped() || lender.awaitsPlace || !Blockers.awaitsResult(lender)) {
      return;
    }
    Runnable needed = wait == null ? null : wait.first(false, this::queuedFor);
    if (wait != null && needed != null) {
      lendOrRefuse(place, wait, needed);
    } else if (place.trust == Trust.ANY
        || (place.trust == Trust.LIKELY && (wait == null || wait.hasUnknownNeeds()))) {
      lendToFamily(place, lender);
    }
    if (place.newest() == lender) {
      lendForTimedOutLender(place);
    }
  }

  /**
   * A task that gave up a timed wait may go on to wait for good, with the first child in its way.
   */
  private void lendForTimedOutLender(Place place) {
    Spare newest = place.spares.first();
    Wait earlier = newest == null ? null : newest.lentBy;
    Wait wait = earlier == null || earlier.endless ? null : Wait.of(earlier.worker);
    Runnable needed =
        wait != null && wait.endless && !wait.isOver() ? wait.first(false, this::queuedFor) : null;
    if (wait != null && needed != null) {
      lendOrRefuse(place, wait, needed);
    }
  }

  private void lendToFamily(Place place, Worker lender) {
    Family family = lender.family();
    if (family == null
        || keepsOrder()
        || place.spares.size() >= MOST_SPARES_UNTOLD
        || place.isOverbooked()) {
      return;
    }
    Wait wait = Wait.of(lender);
    boolean anyHelps =
        place.trust == Trust.ANY
            || (wait == null ? Blockers.awaitsLatch(lender) : wait.forRoom != null);
    Runnable child =
        family.choose(
            families::stillWaits,
            task -> anyHelps || Tasks.endsAFuture(task) ? queuedFor(task) : null);
    if (child != null && spares.seat(place, child, true, null)) {
      watch.hurry();
    }
  }

  private void lendOrRefuse(Place place, Wait wait, Runnable task) {
    String cause;
    if (keepsOrder()) {
      cause =
          "the pool's only thread waits for a task queued behind it. Raise max-size, or chain the tasks instead of waiting.";
    } else if (place.spares.size() < MOST_SPARES && spares.seat(place, task, true, wait)) {
      return;
    } else if (!roster.stream()
        .allMatch(any -> spares.placeOf(any) == null || Blockers.isHeldUp(any))) {
      return; // Another thread may yet get to it.
    } else if (place.spares.size() >= MOST_SPARES) {
      cause = "waits are already nested on " + MOST_SPARES + " spare threads.";
    } else {
      cause = "all threads wait for this pool, and no spare thread could be started.";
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
}
