package dev.pool.internal.lending;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.sync.Chain;
import dev.pool.internal.worker.Worker;
import org.jspecify.annotations.Nullable;

/** One worker's share of max-size, and the spares that work or wait in it. */
final class Place {
  /** A thread beyond the pool's size. It is in a place's chain, or in that of the idle spares. */
  static final class Spare extends Chain.Link {
    @Nullable Worker worker;
    @Nullable Place place;

    /** The task that it has been given and not yet picked up. */
    @Nullable Runnable task;

    /** Whether it has to take that task out of the queue first. */
    boolean mustClaim;

    /** The told wait that has lent to it, if one has. */
    @Nullable Wait lentBy;
  }

  final Worker host;

  /** Newest first. */
  final Chain<Spare> spares = new Chain<>();

  /** To which of its task's children a wait may lend, beside those that it is known to need. */
  enum Trust {
    /** Another worker is at work, and may get to them. */
    NONE,
    /** Every worker waits. */
    LIKELY,
    /** Every worker has waited for a while, and no task has ended meanwhile. */
    ANY
  }

  Trust trust = Trust.NONE;

  Place(Worker host) {
    this.host = host;
  }

  Worker newest() {
    Spare spare = spares.first();
    return spare == null ? host : requireNonNull(spare.worker);
  }

  /** Whether one of the older threads has gone on with its task. */
  boolean isOverbooked() {
    Spare newest = spares.first();
    for (Spare older = newest == null ? null : spares.after(newest);
        older != null;
        older = spares.after(older)) {
      if (!Blockers.isHeldUp(requireNonNull(older.worker))) {
        return true;
      }
    }
    return newest != null && !Blockers.isHeldUp(host);
  }
}
