package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.PoolView;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.evidence.ChaosPlan.Kind;
import dev.pool.evidence.ChaosPlan.Move;
import dev.pool.evidence.ChaosPlan.Trouble;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;

/** Makes random calls on a round's pool from one thread, and writes a ticket for every task. */
final class ChaosProducer {
  /** The number of a producer that is a task of the pool, whose order nobody checks. */
  static final int NESTED = -1;

  private static final int MOVES_AFTER_SHUTDOWN = 3;
  private static final int MOST_DEPTH = 3;
  private static final int MOST_ITEMS = 40;

  private final ChaosRound round;
  private final ChaosPlan plan;
  private final ThreadPool pool;
  private final int number;
  private final SplittableRandom random;
  private final List<Ticket> tickets = new ArrayList<>();
  private Ticket lastWithFuture;

  ChaosProducer(ChaosRound round, int number, SplittableRandom random) {
    this.round = round;
    this.plan = round.plan;
    this.pool = round.pool;
    this.number = number;
    this.random = random;
    round.ledger.addPage(tickets);
  }

  void produce() {
    // Settings that make every move slow end their round early.
    long end = System.nanoTime() + MILLISECONDS.toNanos(plan.isLong ? 300 : 30);
    for (int made = 0; made < plan.movesEach && !pool.isShutdown(); made++) {
      move();
      if (made % 16 == 0 && System.nanoTime() - end > 0) {
        break;
      }
    }
    round.producerIsSpent();
    for (int made = 0; made < MOVES_AFTER_SHUTDOWN; made++) {
      move();
    }
  }

  private void move() {
    if (plan.has(Trouble.STRAY_INTERRUPTS)) {
      Thread.interrupted();
      round.interruptTarget = Thread.currentThread();
    }
    Move move = plan.deck.get(random.nextInt(plan.deck.size()));
    switch (move) {
      case CANCEL -> cancel(lastWithFuture);
      case AWAIT -> await(lastWithFuture);
      case INVOKE_ALL, INVOKE_ANY -> batch(move, 0);
      case NEST -> give(parent(1));
      case SCHEDULE_AND_CANCEL -> cancel(give(write(move)));
      default -> give(write(move));
    }
  }

  private Ticket write(Move move) {
    Ticket ticket = new Ticket(round, move, number, tickets.size());
    ticket.fails =
        move == Move.REPEAT
            || (plan.has(Trouble.FAILING_TASKS)
                && move != Move.FOREIGN_FUTURE
                && random.nextInt(32) == 0);
    if (plan.has(Trouble.SLOW_TASKS) && random.nextInt(64) == 0) {
      ticket.work = () -> LockSupport.parkNanos(100_000);
    }
    tickets.add(ticket);
    return ticket;
  }

  /** Returns a task that gives the pool another task and waits for it. */
  private Ticket parent(int depth) {
    Ticket parent = write(Move.SUBMIT);
    SplittableRandom inner = random.split();
    parent.work = () -> new ChaosProducer(round, NESTED, inner).awaitChild(depth);
    return parent;
  }

  private void awaitChild(int depth) {
    try {
      switch (random.nextInt(4)) {
        case 0 -> batch(random.nextBoolean() ? Move.INVOKE_ALL : Move.INVOKE_ANY, depth);
        case 1 -> await(give(write(Move.SUBMIT_COMPLETABLE)));
        default -> await(give(depth < MOST_DEPTH ? parent(depth + 1) : write(Move.SUBMIT)));
      }
    } catch (IllegalStateException refusal) {
      if (!refusal.getMessage().contains("could never end")) {
        throw refusal;
      }
    }
  }

  private Ticket give(Ticket ticket) {
    boolean wasShutDown = pool.isShutdown();
    Object outerContext = enterContext(ticket);
    ticket.submitter = Thread.currentThread();
    try {
      ticket.future = ticket.isTimer() ? schedule(ticket) : submit(ticket);
      ticket.check(!wasShutDown, "was accepted after shutdown");
      if (ticket.future != null) {
        lastWithFuture = ticket;
      }
    } catch (RejectedExecutionException refusal) {
      ticket.refused = true;
      round.ledger.refusals.increment();
    } finally {
      ticket.submitter = null;
      ticket.check(enterContext(outerContext) == ticket.context, "changed its caller's context");
    }
    return ticket;
  }

  /** Returns the context that the thread had before. */
  private Object enterContext(Object context) {
    if (!plan.has(Trouble.CONTEXT)) {
      return null;
    }
    Object previous = ChaosHooks.CONTEXT.get();
    ChaosHooks.CONTEXT.set(context);
    return previous;
  }

  private Future<?> submit(Ticket ticket) {
    PoolView view = null;
    if (plan.has(Trouble.KEYS) && random.nextBoolean()) {
      ticket.key = randomKey();
      view = pool.forKey(ticket.key);
    }
    if (plan.kind == Kind.PRIORITY) {
      ticket.priority = randomPriority();
      view = view == null ? pool.withPriority(ticket.priority) : view.withPriority(ticket.priority);
    }
    if (plan.has(Trouble.VIEW_TIMEOUTS) && random.nextBoolean()) {
      view = (view == null ? pool : view).withTimeout(randomTimeout());
    }
    Callable<Ticket> callable = ticket;
    switch (ticket.move) {
      case SUBMIT_COMPLETABLE -> {
        return view == null ? pool.submitCompletable(callable) : view.submitCompletable(callable);
      }
      case SUBMIT -> {
        return view == null ? pool.submit(callable) : view.submit(callable);
      }
      default -> {
        Runnable task = ticket.move == Move.EXECUTE ? ticket : new FutureTask<>(callable);
        (view == null ? pool : view).execute(task);
        return null;
      }
    }
  }

  private Future<?> schedule(Ticket ticket) {
    ScheduledThreadPool scheduler = (ScheduledThreadPool) pool;
    long delay =
        ticket.move == Move.SCHEDULE_AND_CANCEL ? HOURS.toNanos(1) : random.nextLong(-99, 999_999);
    ticket.notBefore = System.nanoTime() + delay;
    if (ticket.move != Move.REPEAT) {
      return scheduler.schedule((Callable<Ticket>) ticket, delay, NANOSECONDS);
    }
    return random.nextBoolean()
        ? scheduler.scheduleAtFixedRate(ticket, delay, Ticket.PERIOD_NANOS, NANOSECONDS)
        : scheduler.scheduleWithFixedDelay(ticket, delay, Ticket.PERIOD_NANOS, NANOSECONDS);
  }

  private void batch(Move move, int depth) {
    if (random.nextBoolean()) {
      invoke(move);
    } else {
      fanOut(depth);
    }
  }

  private void fanOut(int depth) {
    Ticket.Key key = plan.has(Trouble.KEYS) && random.nextBoolean() ? randomKey() : null;
    int priority = plan.kind == Kind.PRIORITY ? randomPriority() : 0;
    List<Ticket> batch = new ArrayList<>();
    for (int left = 1 + random.nextInt(random.nextInt(8) == 0 ? MOST_ITEMS : 4); left > 0; left--) {
      boolean nests = plan.deck.contains(Move.NEST) && depth < MOST_DEPTH && random.nextInt(8) == 0;
      Ticket ticket = nests ? parent(depth + 1) : write(Move.SUBMIT);
      ticket.key = key;
      ticket.priority = priority;
      ticket.cancelTried = true;
      ticket.maybeNeverGiven = true;
      batch.add(ticket);
    }
    PoolView view = key == null ? pool : pool.forKey(key);
    if (plan.has(Trouble.VIEW_TIMEOUTS) && random.nextBoolean()) {
      view = view.withTimeout(randomTimeout());
    }
    Object outerContext = enterContext(null);
    new ChaosFanOut(round, batch, random, this::enterContext)
        .play(plan.kind == Kind.PRIORITY ? view.withPriority(priority) : view);
    enterContext(outerContext);
  }

  private Ticket.Key randomKey() {
    return round.keys.get(random.nextInt(round.keys.size()));
  }

  /** From a microsecond to a second, each order of magnitude as often. */
  private Duration randomTimeout() {
    return Duration.ofNanos(1_000L << random.nextInt(21));
  }

  private int randomPriority() {
    return random.nextInt(Ticket.PRIORITIES) - 1;
  }

  private void invoke(Move move) {
    List<Ticket> batch = List.of(write(move), write(move), write(move));
    for (Ticket ticket : batch) {
      ticket.submitter = Thread.currentThread();
      ticket.context = null;
      ticket.cancelTried = true;
      ticket.read = true;
      ticket.maybeNeverGiven = true;
    }
    try {
      if (move == Move.INVOKE_ANY) {
        Ticket winner = pool.invokeAny(batch);
        winner.check(batch.contains(winner) && !winner.fails, "should not have won invokeAny");
        return;
      }
      List<Future<Ticket>> futures = pool.invokeAll(batch);
      for (int i = 0; i < batch.size(); i++) {
        Ticket ticket = batch.get(i);
        ticket.future = futures.get(i);
        ticket.maybeNeverGiven = false;
        ticket.check(ticket.future.isDone(), "outlasted invokeAll");
      }
    } catch (RejectedExecutionException refusal) {
      round.ledger.refusals.increment();
    } catch (InterruptedException e) {
      round.ledger.interruptedBatches.increment();
    } catch (ExecutionException noneSucceeded) {
      // Each ticket still has to show its own fate.
    } finally {
      batch.forEach(ticket -> ticket.submitter = null);
    }
  }

  private void cancel(Ticket ticket) {
    if (ticket == null || ticket.future == null) {
      return;
    }
    ticket.cancelTried = true;
    if (ticket.future instanceof CompletableFuture<?> completable && random.nextBoolean()) {
      completable.complete(null);
    } else {
      ticket.future.cancel(random.nextBoolean());
    }
  }

  private void await(Ticket ticket) {
    if (ticket == null || ticket.future == null) {
      return;
    }
    try {
      if (ticket.future instanceof CompletableFuture<?> completable && random.nextBoolean()) {
        ticket.read = true;
        completable.thenApply(result -> result).join();
      } else {
        ticket.future.get();
      }
    } catch (ExecutionException | CompletionException e) {
      ticket.read = true;
    } catch (InterruptedException | CancellationException e) {
      // The ledger looks at the future again.
    }
  }
}
