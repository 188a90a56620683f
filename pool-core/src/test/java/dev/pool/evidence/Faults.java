package dev.pool.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * One run of a scenario in which the pool's own code throws at a chosen step. {@link #explore}
 * tries every step, for each kind of fault and thread. The pool's threads find their run as their
 * group.
 *
 * <p>It is public for the pool's copy, see {@link Faulting}.
 */
public final class Faults extends ThreadGroup {
  /** Threads interleave, so one run that ends before its step proves nothing. */
  private static final int MISSES_THAT_END_A_SWEEP = 3;

  private static final int QUIET_LOOKS = 3;
  private static final long LOOK_NANOS = 50_000;

  /** Builds a pool, and calls {@link #strike} once. */
  interface Scenario {
    void run(Faults faults, Audit audit) throws Exception;
  }

  private enum Role {
    CALLER,
    WORKER,
    HELPER
  }

  private enum Kind {
    /** One allocation fails. */
    PASSING,
    /** From one allocation on, all fail on every thread, until all have done what they can. */
    FULL_HEAP,
    /** One call fails, of those that no headroom covers. */
    FULL_STACK
  }

  private final Role subject;
  private final Kind kind;
  private final int failAt;
  private final AtomicInteger steps = new AtomicInteger();
  private final Queue<Throwable> crashes = new ConcurrentLinkedQueue<>();
  private volatile boolean armed;
  private volatile Error struck;
  private volatile Thread caller;
  private boolean hasHeadroom;

  private Faults(Role subject, Kind kind, int failAt) {
    super("faults");
    this.subject = subject;
    this.kind = kind;
    this.failAt = failAt;
  }

  static void explore(Scenario scenario) throws InterruptedException {
    int struckRuns = sweep(scenario, Role.CALLER, Kind.FULL_STACK);
    for (Role role : Role.values()) {
      struckRuns += sweep(scenario, role, Kind.PASSING) + sweep(scenario, role, Kind.FULL_HEAP);
    }
    assertThat(struckRuns).as("runs with a fault").isGreaterThan(5);
  }

  private static int sweep(Scenario scenario, Role subject, Kind kind) throws InterruptedException {
    int struckRuns = 0;
    for (int step = 0, misses = 0; misses < MISSES_THAT_END_A_SWEEP; step++) {
      Faults faults = new Faults(subject, kind, step);
      Watchdog.run(
          faults::toString,
          () ->
              Watchdog.start(task -> new Thread(faults, task), () -> faults.play(scenario)).get());
      misses = faults.struck == null ? misses + 1 : 0;
      struckRuns += faults.struck == null ? 0 : 1;
    }
    return struckRuns;
  }

  private void play(Scenario scenario) throws Exception {
    Audit audit = new Audit(this);
    scenario.run(this, audit);
    audit.close();
    assertThat(crashes).as("what ended a thread").isEmpty();
  }

  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    crashes.add(failure);
  }

  /** Lets the fault strike during the body, or in what the pool's threads do because of it. */
  void strike(Watchdog.Body body) throws Exception {
    awaitQuiet();
    armed = true;
    body.run();
    awaitQuiet();
    armed = false;
  }

  /** Makes one call on the pool, and returns whether it got through. */
  boolean attempt(Watchdog.Body call) throws Exception {
    caller = Thread.currentThread();
    hasHeadroom = false;
    try {
      call.run();
      return true;
    } catch (Injected | InjectedOverflow | RejectedExecutionException failure) {
      assertThat(struck).as("the cause of %s", failure).isNotNull();
      return false;
    } finally {
      caller = null;
    }
  }

  /** Waits for something that is sure to happen unless the fault strikes first. */
  void await(BooleanSupplier happened) {
    while (struck == null && !happened.getAsBoolean()) {
      LockSupport.parkNanos(LOOK_NANOS);
    }
  }

  /** A thread that was woken but has not yet moved looks quiet. That can only spare it a fault. */
  private void awaitQuiet() {
    Thread[] threads = new Thread[64];
    for (int looks = 0; looks < QUIET_LOOKS; ) {
      LockSupport.parkNanos(LOOK_NANOS);
      long running =
          Arrays.stream(threads, 0, enumerate(threads))
              .filter(thread -> thread.getState() == Thread.State.RUNNABLE)
              .count();
      looks = running == 1 ? looks + 1 : 0;
    }
  }

  /** Called by the pool before each step that may need memory, or much stack. */
  public static void allocation() {
    if (Thread.currentThread().getThreadGroup() instanceof Faults run && run.armed) {
      if (run.kind == Kind.FULL_HEAP && run.struck != null && run.role() != null) {
        throw run.struck;
      }
      run.step();
    }
  }

  /** Called by the pool before each other call. */
  public static void call() {
    if (Thread.currentThread().getThreadGroup() instanceof Faults run
        && run.overflows()
        && !run.hasHeadroom) {
      run.step();
    }
  }

  /** Called in place of {@code Headroom.require}, which may fail even within a protocol. */
  public static void headroom() {
    if (Thread.currentThread().getThreadGroup() instanceof Faults run && run.overflows()) {
      run.step();
      run.hasHeadroom = true;
    }
  }

  private boolean overflows() {
    return armed && kind == Kind.FULL_STACK && caller == Thread.currentThread();
  }

  /** Returns null for the scenario's own looks at the pool. */
  private Role role() {
    Thread thread = Thread.currentThread();
    if (thread.getName().startsWith(Audit.POOL)) {
      return Role.WORKER;
    }
    return thread.getName().contains(Audit.POOL)
        ? Role.HELPER
        : thread == caller ? Role.CALLER : null;
  }

  private void step() {
    if (role() == subject && steps.getAndIncrement() == failAt) {
      struck = kind == Kind.FULL_STACK ? new InjectedOverflow() : new Injected();
      throw struck;
    }
  }

  static boolean isInjected(Throwable failure) {
    return failure instanceof Injected || failure instanceof InjectedOverflow;
  }

  @SuppressWarnings("serial")
  private static final class Injected extends OutOfMemoryError {}

  @SuppressWarnings("serial")
  private static final class InjectedOverflow extends StackOverflowError {}

  @Override
  public String toString() {
    return "the run with %s on the %s at step %d, at %s"
        .formatted(
            kind,
            subject,
            failAt,
            struck == null
                ? "none"
                : Arrays.stream(struck.getStackTrace()).skip(2).limit(12).toList());
  }
}
