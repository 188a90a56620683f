package dev.pool.evidence;

import dev.pool.evidence.ChaosPlan.Move;
import dev.pool.evidence.ChaosPlan.Trouble;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** A chaos task and its line in the ledger. As it runs, it checks what was promised to it. */
final class Ticket implements Runnable, Callable<Ticket> {
  static final int PRIORITIES = 3;
  static final long PERIOD_NANOS = 50_000;

  /** A periodic task fails in this run, so that it ends by itself. */
  private static final int LAST_TURN = 3;

  private static final AtomicIntegerFieldUpdater<Ticket> RUNS =
      AtomicIntegerFieldUpdater.newUpdater(Ticket.class, "runs");

  enum Fate {
    REFUSED,
    RAN,
    RAN_ON_CALLER,
    RETURNED,
    DROPPED,
    /** Part of a batch that ended early: cancelled while it waited, or never given to the pool. */
    LEFT_BY_BATCH
  }

  /** What a failing task throws. */
  static final class Failure extends RuntimeException {
    final transient Ticket ticket;

    private Failure(Ticket ticket) {
      super(null, null, false, false);
      this.ticket = ticket;
    }
  }

  /** A key, and what its tasks have seen of each other. */
  static final class Key {
    private final AtomicBoolean busy = new AtomicBoolean();
    private final int[] latestOfProducer = new int[ChaosPlan.MOST_PRODUCERS];
  }

  final Move move;
  final ChaosRound round;
  private final int producer;
  private final int serial;

  // Written by the producer before it gives the task away.
  boolean fails;
  Runnable work;
  Key key;
  int priority;
  long notBefore;
  Object context;

  // Written by the producer, and read by the ledger.
  Future<?> future;
  boolean refused;
  boolean read;
  boolean maybeNeverGiven;

  /** Set while the call that gives this task away lasts, and only compared by that thread. */
  Thread submitter;

  volatile boolean cancelTried;
  private volatile int runs;
  private int reports;
  private int turnsEnded;
  private boolean ranOnCaller;
  private boolean threw;
  private int returns;
  private boolean overran;

  /** How often it had run when its fan-out ended, if it is part of one. */
  private int runsAtEndOfCall = -1;

  Ticket(ChaosRound round, Move move, int producer, int serial) {
    this.round = round;
    this.move = move;
    this.producer = producer;
    this.serial = serial;
    this.context = round.plan.has(Trouble.CONTEXT) ? this : null;
  }

  boolean isTimer() {
    return ChaosPlan.TIMER_MOVES.contains(move);
  }

  @Override
  public Ticket call() {
    run();
    return this;
  }

  @Override
  public void run() {
    if (round.over) {
      returns++;
      return;
    }
    int turn = RUNS.incrementAndGet(this);
    check(turn == turnsEnded + 1, "overlaps its own last run");
    ranOnCaller = submitter == Thread.currentThread();
    check(context == null || ChaosHooks.CONTEXT.get() == context, "runs in another's context");
    checkOrder(turn);
    try {
      if (work != null) {
        work.run();
      }
      checkInterrupt();
    } finally {
      turnsEnded = turn;
      if (key != null) {
        key.busy.set(false);
      }
    }
    if (fails && (move != Move.REPEAT || turn == LAST_TURN)) {
      threw = true;
      throw new Failure(this);
    }
  }

  private void checkOrder(int turn) {
    if (isTimer()) {
      check(System.nanoTime() - notBefore >= (turn - 1) * PERIOD_NANOS, "runs early");
    } else if (key != null) {
      check(key.busy.compareAndSet(false, true), "runs beside another task of its key");
      if (producer != ChaosProducer.NESTED) {
        check(key.latestOfProducer[producer] <= serial, "was overtaken within its key");
        key.latestOfProducer[producer] = serial;
      }
    } else if (round.keepsOrder() && !ranOnCaller && producer != ChaosProducer.NESTED) {
      int[] latestAtPriority = round.latestStarted[producer];
      for (int level = 0; level <= priority + 1; level++) {
        check(latestAtPriority[level] <= serial, "was overtaken on a pool of one thread");
      }
      latestAtPriority[priority + 1] = serial;
    }
  }

  private void checkInterrupt() {
    if (round.plan.has(Trouble.STRAY_INTERRUPTS)) {
      round.interruptTarget = Thread.currentThread();
    } else if (Thread.currentThread().isInterrupted()) {
      check(
          cancelTried || round.stopping || ranOnCaller || round.plan.has(Trouble.RUN_TIMEOUT),
          "got an interrupt meant for another task");
    }
  }

  boolean hasSucceeded() {
    return turnsEnded == 1 && !threw;
  }

  /** For an item of a fan-out, with the failures that its caller was told of. */
  void callHasEnded(List<Throwable> told, boolean mayBeHidden) {
    runsAtEndOfCall = runs;
    check(runsAtEndOfCall == turnsEnded, "outlasts its fan-out");
    long mentions =
        told.stream().filter(it -> it instanceof Failure own && own.ticket == this).count();
    check(mentions == (threw ? 1 : 0) || (mentions == 0 && mayBeHidden), "was not told of once");
  }

  synchronized void noteReport() {
    reports++;
  }

  /** Once the pool has terminated, checks this line and returns the one fate that it shows. */
  Fate settle() throws InterruptedException {
    check(runs <= (move == Move.REPEAT ? LAST_TURN : 1), "ran too often");
    check(returns == 0 || (returns == 1 && (runs == 0 || move == Move.REPEAT)), "has two fates");
    check(!refused || runs + returns == 0, "was refused, and yet taken");
    check(reports <= (threw ? 1 : 0), "was reported too often");
    if (runsAtEndOfCall >= 0) {
      check(runs == runsAtEndOfCall, "started after its fan-out had ended");
      check(reports == 0, "was reported to the handler, though it has a caller");
    }
    boolean mayGoUnreported = read || cancelTried || round.plan.has(Trouble.RUN_TIMEOUT);
    check(!threw || reports == 1 || mayGoUnreported, "failed in silence");
    if (future != null) {
      checkFuture();
    }
    if (refused) {
      return Fate.REFUSED;
    } else if (returns > 0) {
      return Fate.RETURNED;
    } else if (runs > 0) {
      return ranOnCaller ? Fate.RAN_ON_CALLER : Fate.RAN;
    }
    check(move != Move.FOREIGN_FUTURE, "is a future made elsewhere, and was dropped");
    return maybeNeverGiven ? Fate.LEFT_BY_BATCH : Fate.DROPPED;
  }

  /** A future that never ends hangs here, and the watchdog shows it. */
  private void checkFuture() throws InterruptedException {
    if (future.isCancelled()) {
      check(runs == 0 || mayBeCutShort(), "ran, but its future is cancelled");
      return;
    }
    try {
      Object result = future.get();
      check(result == null ? cancelTried : result == this && runs == 1 && !threw, "has no result");
    } catch (CancellationException e) {
      checkFuture();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TimeoutException timeout) {
        overran = timeout.getMessage().matches(".*(run-timeout|did not end).*");
        check(overran ? runs > 0 : runs == 0 || move == Move.REPEAT, "has the wrong timeout");
      } else {
        check(e.getCause() instanceof Failure own && own.ticket == this, "failed in another way");
      }
    }
  }

  private boolean mayBeCutShort() {
    return cancelTried || move == Move.REPEAT;
  }

  int runsOnPool() {
    return ranOnCaller ? 0 : runs;
  }

  /** Whether this is a periodic task that was ended either between two runs or during one. */
  boolean maybeDroppedBetweenRuns() {
    return move == Move.REPEAT && runs > 0 && returns == 0 && !threw;
  }

  boolean surelyCountsAsFailed() {
    return overran || (threw && !cancelTried);
  }

  boolean mayCountAsFailed() {
    return threw || overran || (runs > 0 && mayBeCutShort() && round.plan.has(Trouble.RUN_TIMEOUT));
  }

  void check(boolean holds, String otherwise) {
    if (!holds) {
      round.ledger.violation(new AssertionError(this + " " + otherwise));
    }
  }

  @Override
  public String toString() {
    return "Task %d of producer %d (%s, runs %d, returns %d, reports %d, cancel tried %b, %s)"
        .formatted(serial, producer, move, runs, returns, reports, cancelTried, future);
  }
}
