package dev.pool.internal.admission;

import dev.pool.DropReason;
import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Owner;
import dev.pool.internal.task.Tasks;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** The one way to give up on a task: free its place, count it, and end its future. */
public final class Drops {
  @SuppressWarnings("UnnecessaryLambda")
  private static final Predicate<Runnable> MAY_BE_EVICTED =
      task -> !Tasks.carriesForeignFuture(task);

  private final Owner owner;
  private final TaskQueue queue;
  private final Backlog backlog;
  private final Lanes lanes;
  private final PoolLog log;
  private final PoolEvents events;

  /** No atomic array, whose first use allocates. */
  private final AtomicLong[] counts = new AtomicLong[DropReason.values().length];

  public Drops(
      Owner owner, TaskQueue queue, Backlog backlog, Lanes lanes, PoolLog log, PoolEvents events) {
    this.owner = owner;
    this.queue = queue;
    this.backlog = backlog;
    this.lanes = lanes;
    this.log = log;
    this.events = events;
    Arrays.setAll(counts, unused -> new AtomicLong());
  }

  /** Gives up on an accepted task, unless it has started or met another fate. */
  public void drop(Runnable task, DropReason reason) {
    if (Tasks.isOwnedBy(task, owner)) {
      Tasks.cancelIfWaiting((Job<?>) task, reason);
    } else if (queue.remove(task)) {
      count(reason);
      events.placeFreed();
    }
  }

  /** Gives up on a task that is in no queue. Returns false if it has met another fate. */
  public boolean dropLoose(Runnable task, DropReason reason) {
    if (Tasks.isOwnedBy(task, owner)) {
      return Tasks.cancelIfWaiting((Job<?>) task, reason);
    }
    count(reason);
    return true;
  }

  /** Queues a task in exchange for the oldest, if that is bare and the queue can do it at once. */
  boolean exchangeOldest(Runnable task) {
    TaskQueue.Exchange done = queue.exchangeOldest(task, MAY_BE_EVICTED);
    if (done == TaskQueue.Exchange.EVICTED) {
      count(DropReason.EVICTED);
    }
    return done != TaskQueue.Exchange.NOTHING;
  }

  /** Ends a job whose timeout has passed while its caller waited for room. */
  void expireUnplaced(Job<?> job) {
    Tasks.disown(job); // Or its end would free a place that it never had.
    count(DropReason.EXPIRED);
    Tasks.endWait(job);
  }

  /** Called by whoever ended the future of a job that had not started. Never throws. */
  public void settle(Job<?> job, DropReason reason) {
    Tasks.endWait(job);
    if (reason == DropReason.EVICTED) {
      lanes.leave(job); // While it is still queued, since its key may keep that place.
    }
    if (!backlog.withdraw(job, reason)) {
      count(reason);
    }
    lanes.leave(job);
    events.placeFreed();
  }

  @SuppressWarnings("EnumOrdinal") // An array, because every cancel comes through here.
  private void count(DropReason reason) {
    long total = counts[reason.ordinal()].incrementAndGet();
    // A cancel or a shutdown is the user's own act, and no news to them.
    if (reason != DropReason.CANCELLED && reason != DropReason.SHUTDOWN) {
      log.dropped(reason, total);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  public Map<DropReason, Long> totals() {
    Map<DropReason, Long> totals = new EnumMap<>(DropReason.class);
    for (DropReason reason : DropReason.values()) {
      totals.put(reason, counts[reason.ordinal()].get());
    }
    totals.merge(DropReason.CANCELLED, backlog.cancelsCounted(), Long::sum);
    return Collections.unmodifiableMap(totals);
  }
}
