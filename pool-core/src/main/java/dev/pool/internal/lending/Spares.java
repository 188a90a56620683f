package dev.pool.internal.lending;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.lending.Place.Spare;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.worker.Worker;
import dev.pool.internal.worker.Workers;
import java.util.IdentityHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Who sits in which place, and the spare threads that wait for one. {@link Lending} guards it. */
final class Spares {
  /** After a thread could not be started, so that the handler is not flooded. */
  private static final long QUIET_NANOS = 1_000_000_000;

  private final Workers workers;

  // Removing from these maps allocates nothing.
  private final IdentityHashMap<Worker, Place> lentPlaces = new IdentityHashMap<>();
  private final IdentityHashMap<Worker, Spare> all = new IdentityHashMap<>();
  private final Chain<Spare> idle = new Chain<>();
  private long noStartBefore;

  Spares(Workers workers) {
    this.workers = workers;
  }

  @Nullable Spare of(Worker worker) {
    return all.get(worker);
  }

  /** Returns the place in which a thread runs a task, or null for a spare that has none. */
  @Nullable Place placeOf(Worker worker) {
    if (worker.spare) {
      Spare spare = of(worker);
      return spare == null ? null : spare.place;
    }
    Place lent = lentPlaces.get(worker);
    return lent == null ? new Place(worker) : lent;
  }

  /** Has a spare run a task in a place, and returns false if there is none and none can start. */
  boolean seat(Place place, Runnable task, boolean mustClaim, @Nullable Wait lentBy) {
    Spare spare = idle.size() > 0 ? idle.first() : start();
    if (spare == null) {
      return false;
    }
    try {
      lentPlaces.put(place.host, place);
    } catch (VirtualMachineError noRoom) {
      forgetIfEmpty(place);
      throw noRoom;
    }
    place.host.hasLent = true;
    idle.remove(spare);
    place.spares.addFirst(spare);
    spare.place = place;
    spare.task = task;
    spare.mustClaim = mustClaim;
    spare.lentBy = lentBy;
    Thread thread = requireNonNull(spare.worker).thread();
    if (thread != Thread.currentThread()) {
      LockSupport.unpark(thread);
    }
    return true;
  }

  private @Nullable Spare start() {
    Spare spare = new Spare();
    if (Clock.now() < noStartBefore) {
      return null;
    }
    spare.worker = workers.startSpare();
    if (spare.worker == null) {
      noStartBefore = Clock.in(QUIET_NANOS);
      return null;
    }
    idle.addFirst(spare);
    try {
      all.put(spare.worker, spare);
    } catch (VirtualMachineError noRoom) {
      retire(spare); // Its thread finds itself unknown, and ends.
      throw noRoom;
    }
    return spare;
  }

  /** Takes a spare out of its place, and wakes the thread that may be waiting for that. */
  void unseat(Spare spare, Place place) {
    place.spares.remove(spare);
    spare.place = null;
    spare.lentBy = null;
    idle.addFirst(spare);
    forgetIfEmpty(place);
    if (place.newest().awaitsPlace) {
      LockSupport.unpark(place.newest().thread());
    }
  }

  private void forgetIfEmpty(Place place) {
    if (place.spares.size() == 0) {
      lentPlaces.remove(place.host);
      place.host.hasLent = false;
    }
  }

  /** Whether no spare has come into this thread's place after it. */
  boolean hasPlaceBack(Worker worker) {
    Spare spare = of(worker);
    return (spare == null || spare.place == null)
        ? !worker.hasLent
        : spare.place.newest() == worker;
  }

  void retire(Spare spare) {
    idle.remove(spare);
    all.remove(spare.worker);
  }

  void wakeIdle() {
    for (Spare spare = idle.first(); spare != null; spare = idle.after(spare)) {
      LockSupport.unpark(requireNonNull(spare.worker).thread());
    }
  }
}
