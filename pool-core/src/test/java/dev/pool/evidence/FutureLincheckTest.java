package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.PoolFutureTask;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.BooleanGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Model-checks {@link PoolFutureTask} against a future that the first outcome decides. */
public class FutureLincheckTest {
  @Test
  @Timeout(value = 10, unit = MINUTES)
  void firstOutcomeDecidesTheFutureForEveryObserver() {
    new ModelCheckingOptions()
        .sequentialSpecification(Model.class)
        .threads(3)
        .actorsPerThread(2)
        .actorsBefore(0)
        .actorsAfter(2)
        .iterations(20)
        .invocationsPerIteration(150)
        .check(Operations.class);
  }

  /** What Lincheck calls. */
  public static final class Operations extends PoolFutureTask<String> {
    private final RuntimeException failure = new IllegalStateException("failed");
    private final AtomicInteger runs;
    private final AtomicInteger doneCalls = new AtomicInteger();

    public Operations() {
      this(new AtomicInteger());
    }

    private Operations(AtomicInteger runs) {
      super(runs::incrementAndGet, "computed");
      this.runs = runs;
    }

    @Override
    protected void done() {
      doneCalls.incrementAndGet();
    }

    /** Not beside itself: a run that meets another returns before there is an outcome. */
    @Operation(nonParallelGroup = "runner")
    public void compute() {
      run();
      Thread.interrupted(); // It was meant for the task, as a worker knows too.
    }

    @Operation
    public void succeed() {
      set("set");
    }

    @Operation
    public void explode() {
      setException(failure);
    }

    @Operation
    public boolean giveUp(@Param(gen = BooleanGen.class) boolean interrupt) {
      return cancel(interrupt);
    }

    @Operation
    public boolean ended() {
      return isDone();
    }

    @Operation
    public boolean givenUp() {
      return isCancelled();
    }

    @Operation
    public String outcome() throws InterruptedException {
      try {
        return get(0, NANOSECONDS);
      } catch (ExecutionException e) {
        return e.getCause().getMessage();
      } catch (CancellationException e) {
        return Model.CANCELLED;
      } catch (TimeoutException e) {
        return Model.PENDING;
      }
    }

    @Validate
    public void ranAndEndedAtMostOnce() {
      if (runs.get() > 1 || doneCalls.get() != (isDone() ? 1 : 0)) {
        throw new IllegalStateException(runs + " runs and " + doneCalls + " calls of done()");
      }
    }
  }

  /** The same calls on one thread. */
  public static final class Model {
    static final String PENDING = "pending";
    static final String CANCELLED = "cancelled";

    private String outcome = PENDING;

    private boolean decide(String result) {
      boolean first = !ended();
      outcome = first ? result : outcome;
      return first;
    }

    public void compute() {
      decide("computed");
    }

    public void succeed() {
      decide("set");
    }

    public void explode() {
      decide("failed");
    }

    public boolean giveUp(boolean interrupt) {
      return decide(CANCELLED);
    }

    public boolean ended() {
      return !outcome.equals(PENDING);
    }

    public boolean givenUp() {
      return outcome.equals(CANCELLED);
    }

    public String outcome() {
      return outcome;
    }
  }
}
