package dev.pool.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolBuilder;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.evidence.Watchdog.Body;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * One controlled run of a race between two calls. The first call begins, and its caller or a worker
 * is frozen before a chosen step. The second call then goes as far as it can, and only then does
 * the frozen thread go on. {@link #explore} tries every step, for both roles and both orders.
 *
 * <p>It is public for the engine's copy, see {@link Stepping}.
 */
public final class Schedule {
  /** Spinning makes the number of steps vary, so one run that ends early proves nothing. */
  private static final int MISSES_THAT_END_A_SWEEP = 8;

  /** After this many steps, the others are taken to be spinning for the frozen thread. */
  private static final int MOST_STEPS_BESIDE = 3_000;

  private static final int QUIET_LOOKS = 2;
  private static final long LOOK_NANOS = 50_000;

  /** Builds a pool, calls {@link #race} once, and checks the outcome. */
  interface Scenario {
    void run(Schedule schedule) throws Exception;
  }

  private enum Role {
    FIRST_CALLER,
    WORKER,
    SECOND_CALLER
  }

  private final Role subject;
  private final int freezeAt;
  private final boolean swapped;
  private final List<Actor> actors = new CopyOnWriteArrayList<>();
  private final AtomicInteger subjectSteps = new AtomicInteger();
  private final AtomicInteger allSteps = new AtomicInteger();
  private volatile boolean armed;
  private volatile StackTraceElement[] frozenAt;
  private volatile ThreadPool pool;

  private Schedule(Role subject, int freezeAt, boolean swapped) {
    this.subject = subject;
    this.freezeAt = freezeAt;
    this.swapped = swapped;
  }

  static void explore(Scenario scenario) throws InterruptedException {
    int frozenRuns = 0;
    for (Role subject : List.of(Role.FIRST_CALLER, Role.WORKER)) {
      frozenRuns += sweep(scenario, subject, false) + sweep(scenario, subject, true);
    }
    assertThat(frozenRuns).as("runs in which a thread was frozen").isGreaterThan(10);
  }

  private static int sweep(Scenario scenario, Role subject, boolean swapped)
      throws InterruptedException {
    int frozenRuns = 0;
    for (int step = 0, misses = 0; misses < MISSES_THAT_END_A_SWEEP; step++) {
      Schedule schedule = new Schedule(subject, step, swapped);
      Watchdog.run(
          schedule::toString,
          () -> {
            scenario.run(schedule);
            if (schedule.pool != null) {
              schedule.pool.close();
            }
          });
      misses = schedule.frozenAt == null ? misses + 1 : 0;
      frozenRuns += schedule.frozenAt == null ? 0 : 1;
    }
    return frozenRuns;
  }

  /** Builds the scenario's pool, which is closed afterwards. */
  ThreadPool build(PoolBuilder builder) {
    pool = builder.threadFactory(workers()).build();
    return pool;
  }

  ScheduledThreadPool buildScheduled(PoolBuilder builder) {
    ScheduledThreadPool scheduler = builder.threadFactory(workers()).buildScheduled();
    pool = scheduler;
    return scheduler;
  }

  /** Makes threads that take the worker's role. */
  ThreadFactory workers() {
    return worker -> new Actor(Role.WORKER, worker);
  }

  /** Returns once both calls have. */
  void race(Body one, Body other) throws Exception {
    awaitQuiet();
    armed = true;
    Future<?> first = call(Role.FIRST_CALLER, swapped ? other : one);
    while (frozenAt == null && !(first.isDone() && isQuiet())) {
      LockSupport.parkNanos(LOOK_NANOS);
    }
    Future<?> second = call(Role.SECOND_CALLER, swapped ? one : other);
    awaitQuiet();
    synchronized (this) {
      armed = false;
      notifyAll();
    }
    first.get();
    second.get();
  }

  private Future<?> call(Role role, Body body) {
    return Watchdog.start(task -> new Actor(role, task), body);
  }

  /** A thread that was woken but has not yet moved looks quiet. That can only hide a fault. */
  void awaitQuiet() {
    int limit = allSteps.get() + MOST_STEPS_BESIDE;
    for (int looks = 0; looks < QUIET_LOOKS && allSteps.get() < limit; ) {
      int before = allSteps.get();
      LockSupport.parkNanos(LOOK_NANOS);
      looks = isQuiet() && allSteps.get() == before ? looks + 1 : 0;
    }
  }

  private boolean isQuiet() {
    return actors.stream().noneMatch(actor -> actor.getState() == Thread.State.RUNNABLE);
  }

  /** Called by the engine before each step that another thread could notice. */
  public static void step() {
    if (Thread.currentThread() instanceof Actor actor) {
      actor.step();
    }
  }

  /** Starts workers only. The pool's helpers try again for a stranded task, which would hide it. */
  public static void start(Thread thread) {
    if (thread instanceof Actor) {
      thread.start();
    }
  }

  /** Waits on a monitor, since parking could use up an unpark that is meant for the engine. */
  private synchronized void freeze() {
    frozenAt = armed ? new Throwable().getStackTrace() : null;
    boolean interrupted = false;
    while (armed) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Actor extends Thread {
    private final Role role;

    Actor(Role role, Runnable task) {
      super(task, role.name());
      this.role = role;
      setDaemon(true);
      actors.add(this);
    }

    void step() {
      allSteps.incrementAndGet();
      if (armed && role == subject && subjectSteps.getAndIncrement() == freezeAt) {
        freeze();
      }
    }
  }

  @Override
  public String toString() {
    return "the schedule with the calls %s and the %s frozen before step %d, at %s%n%s"
        .formatted(
            swapped ? "swapped" : "in order",
            subject,
            freezeAt,
            frozenAt == null ? "none" : Arrays.stream(frozenAt).skip(3).toList(),
            pool);
  }
}
