package dev.pool.evidence;

import dev.pool.FrameworkAccess;
import dev.pool.Growth;
import dev.pool.LiveSettings;
import dev.pool.Rejection;
import dev.pool.RejectionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What a seed decides about a round. Each round has only some of the troubles and moves, because
 * one can hide another's fault: a resize wakes every worker, and so mends a lost wake-up.
 */
final class ChaosPlan {
  static final int MOST_THREADS = 8;
  static final int MOST_PRODUCERS = 4;
  static final Set<Move> TIMER_MOVES = EnumSet.range(Move.SCHEDULE, Move.REPEAT);

  enum Kind {
    FIFO,
    PRIORITY,
    SCHEDULER,
    USERS_QUEUE
  }

  enum Trouble {
    RESIZES,
    STRAY_INTERRUPTS,
    FAILING_FACTORY,
    FAILING_HOOKS,
    FAILING_TASKS,
    SLOW_TASKS,
    QUEUE_TIMEOUT,
    RUN_TIMEOUT,
    VIEW_TIMEOUTS,
    CONTEXT,
    KEYS,
    VIRTUAL_THREADS,
    ONE_THREAD
  }

  /** What a producer can do, and how often beside the others. */
  enum Move {
    EXECUTE(64),
    SUBMIT(32),
    SUBMIT_COMPLETABLE(16),
    FOREIGN_FUTURE(4),
    CANCEL(8),
    AWAIT(1),
    INVOKE_ALL(1),
    INVOKE_ANY(1),
    NEST(1),
    SCHEDULE(16),
    SCHEDULE_AND_CANCEL(8),
    REPEAT(2);

    private final int weight;

    Move(int weight) {
      this.weight = weight;
    }
  }

  enum Policy {
    ABORT,
    BLOCK,
    CALLER_RUNS,
    DISCARD,
    DISCARD_OLDEST,
    CUSTOM
  }

  enum Ending {
    SHUTDOWN,
    SHUTDOWN_NOW,
    SHUTDOWN_THEN_NOW,
    /** All tasks must finish first, without the wake-ups that a shutdown sends. */
    WHEN_IDLE
  }

  private final long seed;
  private final long totalTasks;

  /** Long rounds have roomy queues and no waits. They carry most of the tasks of a long run. */
  final boolean isLong;

  final SplittableRandom random;
  final Kind kind;
  final Ending ending;
  final int producers;
  final int movesEach;
  final List<Move> deck = new ArrayList<>();
  private final Set<Trouble> troubles = EnumSet.noneOf(Trouble.class);
  private final List<Policy> policies = new ArrayList<>();

  ChaosPlan(long seed, long totalTasks) {
    this.seed = seed;
    this.totalTasks = totalTasks;
    isLong = seed % 8 == 0;
    random = new SplittableRandom(seed);
    kind = pick(Kind.FIFO, Kind.FIFO, Kind.FIFO, Kind.PRIORITY, Kind.SCHEDULER, Kind.USERS_QUEUE);
    ending = pick(Ending.values());
    producers = 1 + random.nextInt(MOST_PRODUCERS);
    chooseTroubles();
    chooseMoves();
    for (int left = has(Trouble.RESIZES) ? 3 : 1; left > 0; left--) {
      policies.add(
          kind == Kind.SCHEDULER ? pick(Policy.ABORT, Policy.BLOCK) : pick(Policy.values()));
    }
    // Short rounds meet the shutdown while threads still start. Slow tasks must not pile up.
    boolean slow = deck.contains(Move.NEST) || has(Trouble.SLOW_TASKS);
    int shortRound = 1 + random.nextInt(pick(20, 1_000, slow ? 1_000 : 10_000));
    movesEach = isLong ? (int) Math.min(totalTasks / 250, 1_000_000) / producers : shortRound;
  }

  private void chooseTroubles() {
    for (Trouble trouble : Trouble.values()) {
      if (random.nextInt(isLong ? 8 : 4) == 0) {
        troubles.add(trouble);
      }
    }
    if (has(Trouble.VIEW_TIMEOUTS)) {
      troubles.addAll(Set.of(Trouble.QUEUE_TIMEOUT, Trouble.RUN_TIMEOUT)); // It has their effects.
    }
    if (kind == Kind.USERS_QUEUE) {
      troubles.remove(Trouble.VIEW_TIMEOUTS);
      troubles.removeAll(
          Set.of(Trouble.QUEUE_TIMEOUT, Trouble.RUN_TIMEOUT, Trouble.CONTEXT, Trouble.KEYS));
    }
    if (isLong) {
      troubles.remove(Trouble.SLOW_TASKS);
    }
    if (Runtime.version().feature() < 21 || has(Trouble.FAILING_FACTORY)) {
      troubles.remove(Trouble.VIRTUAL_THREADS);
    }
  }

  private void chooseMoves() {
    Set<Move> waiting = EnumSet.range(Move.AWAIT, Move.NEST);
    for (Move move : Move.values()) {
      if ((waiting.contains(move) ? !isLong && random.nextInt(3) == 0 : random.nextBoolean())
          && (kind == Kind.SCHEDULER || !TIMER_MOVES.contains(move))) {
        deck.addAll(Collections.nCopies(move.weight, move));
      }
    }
    deck.addAll(Collections.nCopies(isLong ? 64 : 1, pick(Move.EXECUTE, Move.SUBMIT)));
  }

  boolean has(Trouble trouble) {
    return troubles.contains(trouble);
  }

  boolean mayUse(Policy policy) {
    return policies.contains(policy) || policies.contains(Policy.CUSTOM);
  }

  /** Sets every live setting at random. The result may be invalid. */
  void shuffle(LiveSettings settings) {
    int max = has(Trouble.ONE_THREAD) ? 1 : pick(1, 2, 2, 3, 4, MOST_THREADS);
    settings
        .maxSize(max)
        .coreSize(pick(0, 1, max, max, max + 1))
        .growth(pick(Growth.values()))
        .keepAlive(Duration.ofNanos(pick(0L, 1_000L, 200_000L, 60_000_000_000L)))
        .allowCoreThreadTimeout(random.nextBoolean())
        .queueTimeout(deadline(Trouble.QUEUE_TIMEOUT))
        .runTimeout(deadline(Trouble.RUN_TIMEOUT));
    if (kind != Kind.USERS_QUEUE) {
      settings.queueCapacity(
          isLong ? pick(10_000, 100_000, -1) : pick(0, 1, 3, 64, 256, 1_000, -1));
    }
    if (has(Trouble.KEYS)) {
      settings.queueCapacityPerKey(isLong ? pick(-1, 1_000) : pick(-1, 1, 1, 2, 16));
    }
    Duration blockTimeout = blockTimeout();
    switch (policies.get(random.nextInt(policies.size()))) {
      case ABORT -> settings.rejectionPolicy(RejectionPolicy.abort());
      case BLOCK -> settings.rejectionPolicy(RejectionPolicy.block(blockTimeout));
      case CALLER_RUNS ->
          settings.rejectionPolicy(RejectionPolicy.callerRuns()).blockTimeout(blockTimeout);
      case DISCARD -> settings.rejectionPolicy(RejectionPolicy.discard());
      case DISCARD_OLDEST -> settings.rejectionPolicy(RejectionPolicy.discardOldest());
      case CUSTOM -> settings.rejectionPolicy(ChaosPlan::chooseAnything).blockTimeout(blockTimeout);
    }
  }

  /** Where room is sure to come, callers wait for it without end, so that a lost signal hangs. */
  private Duration blockTimeout() {
    boolean roomComes = !deck.contains(Move.NEST) && !has(Trouble.FAILING_FACTORY);
    return roomComes ? Duration.ofDays(1) : Duration.ofNanos(pick(0, 200_000));
  }

  private Duration deadline(Trouble trouble) {
    if (has(Trouble.VIEW_TIMEOUTS) && random.nextBoolean()) {
      return null;
    }
    return has(trouble) ? Duration.ofNanos(pick(1_000, 100_000, 2_000_000, 1_000_000_000)) : null;
  }

  private static void chooseAnything(Rejection rejection) {
    switch (ThreadLocalRandom.current().nextInt(7)) {
      case 0 -> throw rejection.exception();
      case 1 -> rejection.runHere();
      case 2 -> rejection.discard();
      case 3 -> rejection.discardOldest();
      case 4 -> rejection.waitForRoom(Duration.ofNanos(100_000));
      case 5 -> runTaken(rejection.takeTask());
      default -> {}
    }
  }

  /** What a bare task throws is for whoever took it to report. */
  private static void runTaken(Runnable task) {
    try {
      task.run();
    } catch (Ticket.Failure failure) {
      FrameworkAccess.reportFailure(failure.ticket.round.pool, failure);
    }
  }

  BlockingQueue<Runnable> usersQueue() {
    int capacity = isLong ? 1_000 : pick(1, 8, 1_000);
    return switch (random.nextInt(isLong ? 2 : 5)) {
      case 0 -> new ArrayBlockingQueue<>(capacity);
      case 1 -> new LinkedBlockingQueue<>(capacity);
      case 2 -> new SynchronousQueue<>();
      case 3 -> new LinkedTransferQueue<>();
      default -> new PriorityBlockingQueue<>(16, Comparator.comparingInt(Object::hashCode));
    };
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Override
  public String toString() {
    return "-Dchaos.seed=%d -Dchaos.tasks=%d: %s, %d producers of %d moves from %s, %s, %s, ending in %s"
        .formatted(
            seed,
            totalTasks,
            kind,
            producers,
            movesEach,
            EnumSet.copyOf(deck),
            troubles,
            policies,
            ending);
  }
}
