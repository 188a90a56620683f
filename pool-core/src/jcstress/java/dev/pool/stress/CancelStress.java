package dev.pool.stress;

import static dev.pool.stress.Rounds.FINE;
import static dev.pool.stress.Timing.await;
import static dev.pool.stress.Timing.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.pool.PoolFutureTask;
import dev.pool.ThreadPool;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;
import org.openjdk.jcstress.infra.results.ZZZZ_Result;

/** A cancel and a run agree on the outcome, and the cancel's interrupt stays with its own task. */
public final class CancelStress {
  private CancelStress() {}

  /** Shows: the cancel succeeded, the future says so, the task ran, an interrupt came late. */
  @JCStressTest
  @State
  @Outcome(id = "true, true, false, false", expect = ACCEPTABLE, desc = "Cancelled before its run.")
  @Outcome(id = "true, true, true, false", expect = ACCEPTABLE, desc = "Cancelled in its run.")
  @Outcome(id = "false, false, true, false", expect = ACCEPTABLE, desc = "It had ended.")
  public static class CancelAgainstRun {
    private static final long STAGGER_NANOS = 500;

    private final Task task = new Task();
    private final PoolFutureTask<String> future = new PoolFutureTask<>(task, "result");
    private volatile boolean cancelReturned;

    @Actor
    public void runner(ZZZZ_Result result) {
      stagger(STAGGER_NANOS);
      future.run();
      Thread.interrupted(); // Up to here an interrupt is the task's own.
      result.r2 = future.isCancelled();
      result.r3 = task.hasRun();
      await("the cancel has returned", () -> cancelReturned);
      result.r4 = Thread.interrupted();
    }

    @Actor
    public void canceller(ZZZZ_Result result) {
      stagger(STAGGER_NANOS);
      result.r1 = future.cancel(true);
      cancelReturned = true;
    }
  }

  /** A task is cancelled as it ends, and the next one waits in the queue. */
  @JCStressTest
  @State
  @Outcome(id = FINE, expect = ACCEPTABLE, desc = "No interrupt reached the next task.")
  public static class CancelAsTheWorkerMovesOn {
    private final Rounds rounds = new Rounds();
    private final ThreadPool pool = Daemons.pool("cancel").maxSize(1).build();

    @Actor
    public void caller(L_Result result) {
      result.r1 = rounds.play(pool, this::round);
    }

    @Actor
    public void standIn() {
      rounds.sitOut();
    }

    private String round() {
      Task started = new Task();
      AtomicBoolean mayEnd = new AtomicBoolean();
      AtomicBoolean cancelReturned = new AtomicBoolean();
      AtomicBoolean leaked = new AtomicBoolean();
      Future<?> first =
          pool.submit(
              () -> {
                started.run();
                await("the task may end", mayEnd::get);
                stagger(500);
              });
      Future<?> next =
          pool.submit(
              () -> {
                await("the cancel has returned", cancelReturned::get);
                leaked.set(Thread.currentThread().isInterrupted());
              });
      await("the task has started", started::hasRun);

      mayEnd.set(true);
      stagger(500);
      first.cancel(true);
      cancelReturned.set(true);

      await("the next task has ended", next::isDone);
      return leaked.get() ? "the next task was interrupted" : FINE;
    }
  }
}
