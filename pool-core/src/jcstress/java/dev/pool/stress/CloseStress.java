package dev.pool.stress;

import static dev.pool.stress.Timing.await;
import static dev.pool.stress.Timing.ending;
import static dev.pool.stress.Timing.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.pool.ThreadPool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A task that races with a shutdown has exactly one fate, and the pool terminates. */
public final class CloseStress {
  private CloseStress() {}

  /** The task has to start the pool's first thread. */
  @JCStressTest
  @State
  @Outcome(id = "refused, terminated", expect = ACCEPTABLE, desc = "The shutdown came first.")
  @Outcome(id = "ran, terminated", expect = ACCEPTABLE, desc = "The task came first.")
  public static class ShutdownAsTheFirstThreadStarts {
    private final Race race = new Race();

    @Actor
    public void caller() {
      race.execute();
    }

    @Actor
    public void closer() {
      race.shutdown();
    }

    @Arbiter
    public void judge(LL_Result result) {
      race.judge(result);
    }
  }

  /** The task goes through the queue to a worker that is about to end. */
  @JCStressTest
  @State
  @Outcome(id = "refused, terminated", expect = ACCEPTABLE, desc = "The shutdown came first.")
  @Outcome(id = "ran, terminated", expect = ACCEPTABLE, desc = "The task came first.")
  public static class ShutdownWithAWorker {
    private final Race race = new Race().withWorker();

    @Actor
    public void caller() {
      race.execute();
    }

    @Actor
    public void closer() {
      race.shutdown();
    }

    @Arbiter
    public void judge(LL_Result result) {
      race.judge(result);
    }
  }

  /** The worker and the closer both reach for the task. */
  @JCStressTest
  @State
  @Outcome(id = "refused, terminated", expect = ACCEPTABLE, desc = "The shutdown came first.")
  @Outcome(id = "ran, terminated", expect = ACCEPTABLE, desc = "The task came first.")
  @Outcome(id = "returned, terminated", expect = ACCEPTABLE, desc = "The task was still waiting.")
  public static class ShutdownNowWithAWorker {
    private final Race race = new Race().withWorker();

    @Actor
    public void caller() {
      race.execute();
    }

    @Actor
    public void closer() {
      race.shutdownNow();
    }

    @Arbiter
    public void judge(LL_Result result) {
      race.judge(result);
    }
  }

  private static final class Race {
    private static final long STAGGER_NANOS = 3_000;

    private final ThreadPool pool = Daemons.pool("close").maxSize(1).build();
    private final Task task = new Task();
    private boolean refused;
    private List<Runnable> returned = List.of();

    Race withWorker() {
      Task first = new Task();
      pool.execute(first);
      await("the worker has started", first::hasRun);
      return this;
    }

    void execute() {
      stagger(STAGGER_NANOS);
      try {
        pool.execute(task);
      } catch (RejectedExecutionException e) {
        refused = true;
      }
    }

    void shutdown() {
      stagger(STAGGER_NANOS);
      pool.shutdown();
    }

    void shutdownNow() {
      stagger(STAGGER_NANOS);
      returned = pool.shutdownNow();
    }

    void judge(LL_Result result) {
      result.r2 = ending(pool);
      List<String> fates = new ArrayList<>();
      fates.addAll(Collections.nCopies(refused ? 1 : 0, "refused"));
      fates.addAll(Collections.nCopies(task.runs(), "ran"));
      fates.addAll(Collections.nCopies(Collections.frequency(returned, task), "returned"));
      result.r1 = fates.isEmpty() ? "lost" : String.join(" and ", fates);
    }
  }
}
