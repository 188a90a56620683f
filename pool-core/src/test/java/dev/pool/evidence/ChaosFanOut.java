package dev.pool.evidence;

import dev.pool.PoolView;
import dev.pool.TaskGroup;
import dev.pool.evidence.ChaosPlan.Trouble;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One random {@code map}, {@code forEach} or task group, and the check of how it ended. */
final class ChaosFanOut {
  private static final class BrokenInput extends RuntimeException {}

  private final ChaosRound round;
  private final List<Ticket> batch;
  private final SplittableRandom random;
  private final Iterable<Ticket> input;

  /** Whether a task's failure may rightly be missing from what the caller is told. */
  private boolean mayHideFailures;

  ChaosFanOut(
      ChaosRound round, List<Ticket> batch, SplittableRandom random, Consumer<Ticket> onRead) {
    this.round = round;
    this.batch = batch;
    this.random = random;
    Ticket unreadable = random.nextInt(8) == 0 ? batch.get(random.nextInt(batch.size())) : null;
    Consumer<Ticket> read =
        ticket -> {
          if (ticket == unreadable) {
            throw new BrokenInput();
          }
          onRead.accept(ticket);
        };
    input = () -> batch.stream().peek(read).iterator();
    mayHideFailures = round.plan.has(Trouble.RUN_TIMEOUT);
  }

  void play(PoolView view) {
    List<Throwable> told = List.of();
    try {
      if (call(view, random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(4))) {
        batch.forEach(ticket -> ticket.check(ticket.hasSucceeded(), "was taken for a success"));
      }
    } catch (RuntimeException failure) {
      told = unpack(failure).toList();
    }
    told.forEach(this::enter);
    for (Ticket ticket : batch) {
      ticket.callHasEnded(told, mayHideFailures);
    }
  }

  /** Returns whether it has waited for all tasks to succeed. */
  private boolean call(PoolView view, int limit) {
    switch (random.nextInt(3)) {
      case 0 -> checkResults(view.map(input, limit, Ticket::call));
      case 1 -> view.forEach(input, limit, Ticket::run);
      default -> {
        boolean hidesAnyway = mayHideFailures;
        mayHideFailures = true; // Those of tasks that the close has cancelled.
        try (TaskGroup group = view.group(limit)) {
          List<Supplier<Ticket>> results = new ArrayList<>();
          input.forEach(ticket -> results.add(group.fork((Callable<Ticket>) ticket)));
          if (random.nextInt(4) == 0) {
            return false;
          }
          mayHideFailures = hidesAnyway;
          group.join();
          checkResults(results.stream().map(Supplier::get).toList());
        }
      }
    }
    return true;
  }

  private void checkResults(List<Ticket> results) {
    batch.get(0).check(results.equals(batch), "leads a batch with the wrong results");
  }

  private static Stream<Throwable> unpack(Throwable failure) {
    return Stream.concat(
        Stream.of(failure instanceof CompletionException ? failure.getCause() : failure),
        Stream.of(failure.getSuppressed()).flatMap(ChaosFanOut::unpack));
  }

  private void enter(Throwable failure) {
    if (failure instanceof RejectedExecutionException) {
      round.ledger.refusals.increment();
    } else if (failure instanceof InterruptedException) {
      round.ledger.interruptedBatches.increment();
    } else if (!(failure instanceof Ticket.Failure
        || failure instanceof BrokenInput
        || failure instanceof CancellationException
        || failure instanceof TimeoutException
        || String.valueOf(failure.getMessage()).contains("could never end"))) {
      round.ledger.violation(new AssertionError("A fan-out ended in an unplanned way", failure));
    }
  }
}
