package dev.pool.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.DropReason;
import dev.pool.PoolStats;
import dev.pool.ThreadPool;
import dev.pool.evidence.ChaosPlan.Move;
import dev.pool.evidence.ChaosPlan.Policy;
import dev.pool.evidence.ChaosPlan.Trouble;
import dev.pool.evidence.Ticket.Fate;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/**
 * All tickets of a round, added up and held against the pool's own counts. A lost task shows as a
 * ticket that neither ran nor came back and that the pool did not count as dropped. A count is
 * exact unless a ticket cannot know its side of a race; each such ticket widens it by one.
 */
final class Ledger {
  final LongAdder refusals = new LongAdder();

  /** Batches that were interrupted, perhaps while they waited for room. */
  final LongAdder interruptedBatches = new LongAdder();

  private final ChaosPlan plan;
  private final Queue<List<Ticket>> pages = new ConcurrentLinkedQueue<>();
  private final AtomicReference<AssertionError> firstViolation = new AtomicReference<>();
  private final Map<Fate, LongAdder> fates = new EnumMap<>(Fate.class);
  private long runsOnPool;
  private long surelyFailed;
  private long maybeFailed;
  private long maybeDropped;
  private long maybeCancelled;
  private long periodic;

  Ledger(ChaosPlan plan) {
    this.plan = plan;
    for (Fate fate : Fate.values()) {
      fates.put(fate, new LongAdder());
    }
  }

  /** Adds a list that one producer goes on to fill. */
  void addPage(List<Ticket> tickets) {
    pages.add(tickets);
  }

  void violation(AssertionError violation) {
    firstViolation.compareAndSet(null, violation);
  }

  /** Gives every ticket its fate, once the producers and the pool have ended. */
  void close() throws InterruptedException {
    for (List<Ticket> page : pages) {
      for (Ticket ticket : page) {
        Fate fate = ticket.settle();
        fates.get(fate).increment();
        boolean unsure = fate == Fate.LEFT_BY_BATCH || ticket.maybeDroppedBetweenRuns();
        runsOnPool += ticket.runsOnPool();
        surelyFailed += ticket.surelyCountsAsFailed() ? 1 : 0;
        maybeFailed += ticket.mayCountAsFailed() ? 1 : 0;
        maybeDropped += unsure ? 1 : 0;
        maybeCancelled += ticket.cancelTried && (unsure || fate == Fate.DROPPED) ? 1 : 0;
        periodic += ticket.move == Move.REPEAT ? 1 : 0;
      }
    }
    if (firstViolation.get() != null) {
      throw firstViolation.get();
    }
  }

  /** The thread that expires a task may still be counting it as the pool terminates. */
  void reconcile(ThreadPool pool, ChaosHooks hooks) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .dontCatchUncaughtExceptions()
        .atMost(Duration.ofSeconds(Watchdog.PATIENCE_SECONDS / 2))
        .untilAsserted(
            () -> {
              PoolStats stats = pool.stats();
              checkRuns(stats, hooks);
              checkDrops(stats);
              checkRejections(stats);
            });
  }

  private void checkRuns(PoolStats stats, ChaosHooks hooks) {
    assertThat(List.of(stats.poolSize(), stats.activeCount(), stats.queueSize()))
        .as("threads, running and waiting tasks")
        .containsOnly(0);
    assertThat(stats.largestPoolSize())
        .as("largest pool size")
        .isLessThanOrEqualTo(plan.has(Trouble.ONE_THREAD) ? 1 : ChaosPlan.MOST_THREADS);
    assertThat(stats.completedCount()).as("completed").isEqualTo(runsOnPool);
    assertThat(stats.failedCount())
        .as("failed")
        .isBetween(surelyFailed, maybeFailed + hooks.overruns.sum());
    if (plan.has(Trouble.FAILING_HOOKS)) {
      assertThat(List.of(hooks.before.sum(), hooks.after.sum()))
          .as("calls of beforeExecute and afterExecute")
          .containsOnly(runsOnPool);
      assertThat(List.of(hooks.shutdowns.get(), hooks.terminations.get()))
          .as("calls of onShutdown and terminated")
          .containsOnly(1);
    }
  }

  private void checkDrops(PoolStats stats) {
    long returned = count(Fate.RETURNED);
    long givenUp = count(Fate.DROPPED) + returned;
    assertThat(stats.droppedCount()).as("dropped").isBetween(givenUp, givenUp + maybeDropped);
    for (DropReason reason : DropReason.values()) {
      long most =
          switch (reason) {
            case SHUTDOWN -> returned + periodic;
            case CANCELLED -> maybeCancelled;
            case DISCARDED -> anyIf(plan.mayUse(Policy.DISCARD) || mayEvict());
            case EVICTED -> anyIf(mayEvict());
            case EXPIRED -> anyIf(plan.has(Trouble.QUEUE_TIMEOUT));
            case NO_THREAD -> anyIf(plan.has(Trouble.FAILING_FACTORY));
          };
      assertThat(stats.droppedCount(reason))
          .as("dropped as %s", reason)
          .isBetween(reason == DropReason.SHUTDOWN ? returned : 0, most);
    }
  }

  /** A producer cannot see that its task was rejected and then let in by an eviction. */
  private void checkRejections(PoolStats stats) {
    long seen =
        refusals.sum() + count(Fate.RAN_ON_CALLER) + stats.droppedCount(DropReason.DISCARDED);
    // Nor that it was left to the caller, and by then was past its timeout.
    long tooLate = plan.has(Trouble.VIEW_TIMEOUTS) ? stats.droppedCount(DropReason.EXPIRED) : 0;
    assertThat(stats.rejectedCount())
        .as("rejected")
        .isBetween(seen, seen + tooLate + interruptedBatches.sum() + anyIf(mayEvict()));
  }

  private boolean mayEvict() {
    return plan.mayUse(Policy.DISCARD_OLDEST);
  }

  private long anyIf(boolean possible) {
    return possible ? accepted() + count(Fate.LEFT_BY_BATCH) : 0;
  }

  long count(Fate fate) {
    return fates.get(fate).sum();
  }

  long accepted() {
    return count(Fate.RAN) + count(Fate.RAN_ON_CALLER) + count(Fate.RETURNED) + count(Fate.DROPPED);
  }
}
