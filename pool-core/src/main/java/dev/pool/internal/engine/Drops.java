package dev.pool.internal.engine;

import dev.pool.DropReason;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The one way to give up on a task: free its place, count it, and end its future. */
final class Drops {
  private final Engine engine;
  private final LongAdder[] counts = new LongAdder[DropReason.values().length];

  Drops(Engine engine) {
    this.engine = engine;
    Arrays.setAll(counts, unused -> new LongAdder());
  }

  @SuppressWarnings("EnumOrdinal") // An array, because every cancel comes through here.
  private LongAdder countOf(DropReason reason) {
    return counts[reason.ordinal()];
  }

  /** Gives up on an accepted task. Returns false if it has started or met another fate. */
  boolean drop(Runnable task, DropReason reason) {
    if (task instanceof Job<?> job && job.engine == engine) {
      return job.cancelIfWaiting(reason);
    }
    if (!engine.queue.remove(task)) {
      return false;
    }
    count(reason);
    engine.placeFreed();
    return true;
  }

  /** Gives up on a task that is in no queue. Returns false if it has met another fate. */
  boolean dropLoose(Runnable task, DropReason reason) {
    if (task instanceof Job<?> job && job.engine == engine) {
      return job.cancelIfWaiting(reason);
    }
    count(reason);
    return true;
  }

  /** Called by whoever ended the future of a job that had not started. */
  void settle(Job<?> job, DropReason reason) {
    Envelope.endWait(job);
    if (engine.scheduling == null) {
      engine.queue.remove(job);
    } else {
      engine.scheduling.withdraw(job);
    }
    count(reason);
    engine.lanes.leave(job);
    engine.placeFreed();
  }

  private void count(DropReason reason) {
    LongAdder count = countOf(reason);
    count.increment();
    // A cancel or a shutdown is the user's own act, and no news to them.
    if (reason != DropReason.CANCELLED && reason != DropReason.SHUTDOWN) {
      engine.log.dropped(
          reason, () -> describe(reason) + " Dropped for this reason so far: " + count.sum() + ".");
    }
  }

  String describe(DropReason reason) {
    String why =
        switch (reason) {
          case DISCARDED -> "discarded a task, because the pool was full";
          case EVICTED -> "evicted a waiting task to make room for a newer one (discard-oldest)";
          case EXPIRED -> "dropped an expired task, which waited longer than the queue-timeout";
          case CANCELLED -> "gave up a task, because its future was cancelled";
          case SHUTDOWN -> "gave up a task at shutdown";
          case NO_THREAD -> "dropped a task, because no thread could be started";
        };
    return "Pool '" + engine.name + "' " + why + ".";
  }

  Map<DropReason, Long> totals() {
    Map<DropReason, Long> totals = new EnumMap<>(DropReason.class);
    for (DropReason reason : DropReason.values()) {
      totals.put(reason, countOf(reason).sum());
    }
    if (engine.scheduling != null) {
      totals.merge(DropReason.CANCELLED, engine.scheduling.withdrawnFresh(), Long::sum);
    }
    return Collections.unmodifiableMap(totals);
  }
}
