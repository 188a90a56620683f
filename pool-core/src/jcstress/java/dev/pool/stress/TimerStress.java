package dev.pool.stress;

import static dev.pool.stress.Rounds.FINE;
import static dev.pool.stress.Timing.await;
import static dev.pool.stress.Timing.eventually;
import static dev.pool.stress.Timing.stagger;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.pool.DropReason;
import dev.pool.FrameworkAccess;
import dev.pool.PoolStats;
import dev.pool.ScheduledThreadPool;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A cancelled timer is gone at once, wherever the cancel meets it. */
public final class TimerStress {
  /** Long enough for the timer thread to wake up and hand a timer over. */
  private static final long FALLING_DUE_NANOS = 120_000;

  private TimerStress() {}

  /** A periodic task is cancelled as the worker sets its timer for the next hour. */
  @JCStressTest
  @State
  @Outcome(id = FINE, expect = ACCEPTABLE, desc = "No timer stayed.")
  public static class CancelAgainstArming {
    private final Rounds rounds = new Rounds();
    private final ScheduledThreadPool pool = Daemons.pool("timers").coreSize(1).buildScheduled();

    @Actor
    public void caller(L_Result result) {
      result.r1 = rounds.play(pool, this::round, this::atRest);
    }

    @Actor
    public void standIn() {
      rounds.sitOut();
    }

    private String round() {
      Task task = new Task();
      Future<?> periodic = pool.scheduleWithFixedDelay(task, 0, 1, HOURS);
      await("the first run", task::hasRun);
      stagger(2_000);
      return periodic.cancel(false) ? FINE : "the cancel failed";
    }

    private String atRest() {
      return eventually(() -> holdsNothing(pool)) ? FINE : "a cancelled timer stayed";
    }
  }

  /** A timer is cancelled on its way to a free worker. */
  @JCStressTest
  @State
  @Outcome(id = FINE, expect = ACCEPTABLE, desc = "Each timer ran or was cancelled.")
  public static class CancelAgainstFallingDue {
    private final Rounds rounds = new Rounds();
    private final ScheduledThreadPool pool = Daemons.pool("timers").coreSize(1).buildScheduled();
    private final Task task = new Task();
    private int scheduled;

    @Actor
    public void caller(L_Result result) {
      result.r1 = rounds.play(pool, this::round, this::atRest);
    }

    @Actor
    public void standIn() {
      rounds.sitOut();
    }

    private String round() {
      Future<?> timer = pool.schedule(task, 1, MICROSECONDS);
      scheduled++;
      stagger(FALLING_DUE_NANOS);
      return timer.cancel(false) == timer.isCancelled()
          ? FINE
          : "the future contradicts the cancel";
    }

    private String atRest() {
      if (!eventually(() -> holdsNothing(pool))) {
        return "a cancelled timer stayed";
      }
      pool.shutdown();
      await("the pool has terminated", pool::isTerminated);
      long fates = task.runs() + pool.stats().droppedCount(DropReason.CANCELLED);
      return fates == scheduled ? FINE : "the fates do not add up";
    }
  }

  /**
   * The same while the worker is busy. No count shows a dead timer in the queue, but the collector
   * does.
   */
  @JCStressTest
  @State
  @Outcome(id = FINE, expect = ACCEPTABLE, desc = "The pool let go of every timer.")
  public static class CancelAgainstFallingDueBehindABusyWorker {
    private final Rounds rounds = new Rounds();
    private final ScheduledThreadPool pool = Daemons.pool("timers").coreSize(1).buildScheduled();
    private final List<WeakReference<Future<?>>> cancelled = new ArrayList<>();

    @Actor
    public void caller(L_Result result) {
      Semaphore free = new Semaphore(0);
      pool.execute(free::acquireUninterruptibly);
      result.r1 = rounds.play(pool, this::round, this::atRest);
      free.release();
    }

    @Actor
    public void standIn() {
      rounds.sitOut();
    }

    private String round() {
      Future<?> timer = pool.schedule(new Task(), 1, MICROSECONDS);
      cancelled.add(new WeakReference<>(timer));
      stagger(FALLING_DUE_NANOS);
      return timer.cancel(false) ? FINE : "the cancel failed";
    }

    private String atRest() {
      return eventually(this::allAreCollected) ? FINE : "a cancelled timer stayed";
    }

    private boolean allAreCollected() {
      System.gc();
      return cancelled.stream().allMatch(timer -> timer.refersTo(null));
    }
  }

  private static boolean holdsNothing(ScheduledThreadPool pool) {
    PoolStats stats = pool.stats();
    return stats.queueSize() == 0
        && stats.timerCount() == 0
        && FrameworkAccess.pendingTimers(pool).isEmpty();
  }
}
