package dev.pool.stress;

import static dev.pool.stress.Rounds.FINE;
import static dev.pool.stress.Timing.eventually;
import static dev.pool.stress.Timing.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.pool.ThreadPool;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A task that comes as the worker goes idle runs, with no later task to wake anybody. */
public final class WakeUpStress {
  /** Long enough for a worker to spin, give up and park. */
  private static final long GOING_IDLE_NANOS = 60_000;

  private WakeUpStress() {}

  /** The only worker stops spinning and parks. */
  @JCStressTest
  @State
  @Outcome(id = FINE, expect = ACCEPTABLE, desc = "Every task ran.")
  public static class WorkerParks {
    private final Rounds rounds = new Rounds();
    private final ThreadPool pool = Daemons.pool("wake-up").maxSize(1).build();

    @Actor
    public void caller(L_Result result) {
      result.r1 = rounds.play(pool, () -> executeAndLetTheWorkerGoIdle(pool));
    }

    @Actor
    public void standIn() {
      rounds.sitOut();
    }
  }

  /** One worker parks while the other may be on its way to the queue. */
  @JCStressTest
  @State
  @Outcome(id = FINE, expect = ACCEPTABLE, desc = "Every task ran.")
  public static class WorkerParksBesideAnother {
    private final Rounds rounds = new Rounds();
    private final ThreadPool pool = Daemons.pool("wake-up").maxSize(2).build();

    @Actor
    public void caller(L_Result result) {
      result.r1 = rounds.play(pool, () -> executeAndLetTheWorkerGoIdle(pool));
    }

    @Actor
    public void standIn() {
      rounds.sitOut();
    }
  }

  /** The last worker leaves the pool. */
  @JCStressTest
  @State
  @Outcome(id = FINE, expect = ACCEPTABLE, desc = "Every task ran.")
  public static class WorkerRetires {
    private final Rounds rounds = new Rounds();
    private final ThreadPool pool =
        Daemons.pool("wake-up").coreSize(0).maxSize(1).keepAlive(Duration.ofNanos(1)).build();

    @Actor
    public void caller(L_Result result) {
      result.r1 = rounds.play(pool, () -> executeAndLetTheWorkerGoIdle(pool));
    }

    @Actor
    public void standIn() {
      rounds.sitOut();
    }
  }

  private static String executeAndLetTheWorkerGoIdle(ThreadPool pool) {
    Task task = new Task();
    pool.execute(task);
    if (!eventually(task::hasRun)) {
      return "a task never ran";
    }
    stagger(GOING_IDLE_NANOS);
    return FINE;
  }
}
