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
  }

  final Worker host;

  /** Newest first. */
  final Chain<Spare> spares = new Chain<>();

  /** Whether every worker was seen waiting, so that waits of unknown needs may lend. */
  boolean openToFamily;

  Place(Worker host) {
    this.host = host;
  }

  Worker newest() {
    Spare spare = spares.first();
    return spare == null ? host : requireNonNull(spare.worker);
  }
}
