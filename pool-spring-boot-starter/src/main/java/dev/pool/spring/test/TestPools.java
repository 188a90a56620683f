package dev.pool.spring.test;

import static java.util.stream.Collectors.joining;

import dev.pool.FrameworkAccess;
import dev.pool.ThreadPool;
import dev.pool.spring.PoolRegistry;
import dev.pool.spring.test.TestSupervisor.Failure;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;

/**
 * Lets a test wait for the configured pools and move their schedulers' time. Tasks still run on the
 * pools' threads. {@link AutoConfigureTestPools} makes the bean.
 */
public final class TestPools {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int MOST_SUPPRESSED = 20;

  private final ApplicationContext context;
  private final TestSupervisor supervisor;

  TestPools(ApplicationContext context, TestSupervisor supervisor) {
    this.context = context;
    this.supervisor = supervisor;
  }

  /** As {@link #awaitIdle(Duration)}, for up to 10 seconds. */
  public void awaitIdle() {
    awaitIdle(PATIENCE);
  }

  /**
   * Waits until no pool has a running or waiting task. Timers do not count, and do not start.
   *
   * @throws AssertionError if a task has failed and nobody has read the failure, which is then the
   *     cause and is not thrown again; or, with the busy threads' stacks, if the time runs out
   */
  public void awaitIdle(Duration timeout) {
    settle(pools(), timeout);
    failIfATaskFailed();
  }

  /** As {@link #advance(Duration, Duration)}, with a patience of 10 seconds. */
  public void advance(Duration time) {
    advance(time, PATIENCE);
  }

  /**
   * Lets time pass for all schedulers. It stops at each instant at which timers are due, and goes
   * on once all pools are idle.
   *
   * @param patience how much real time the tasks of one instant may take
   * @throws AssertionError as {@link #awaitIdle(Duration)} does; for a failure, once all the time
   *     has passed
   * @throws IllegalArgumentException if the time is negative
   */
  public void advance(Duration time, Duration patience) {
    List<ThreadPool> pools = pools();
    try {
      FrameworkAccess.advance(supervisor.clock(), time, () -> settle(pools, patience));
    } catch (InterruptedException e) {
      throw interrupted(pools);
    }
    failIfATaskFailed();
  }

  /**
   * Returns the clock that {@link #advance} moves, for the application's own {@code Clock} bean.
   */
  public Clock clock() {
    return supervisor.clock();
  }

  /** A parent context's pools take work from ours too. */
  private List<ThreadPool> pools() {
    List<ThreadPool> pools = new ArrayList<>();
    for (ApplicationContext each = context; each != null; each = each.getParent()) {
      each.getBeansOfType(PoolRegistry.class)
          .values()
          .forEach(registry -> pools.addAll(registry.pools().values()));
    }
    return pools;
  }

  private void settle(List<ThreadPool> pools, Duration timeout) {
    try {
      if (!FrameworkAccess.awaitIdle(pools, timeout)) {
        throw error(
            "The pools were not idle within %d ms.%s".formatted(timeout.toMillis(), report(pools)),
            supervisor.takeFailures());
      }
    } catch (InterruptedException e) {
      throw interrupted(pools);
    }
  }

  private AssertionError interrupted(List<ThreadPool> pools) {
    Thread.currentThread().interrupt();
    return error(
        "The test was interrupted while it waited for the pools." + report(pools),
        supervisor.takeFailures());
  }

  private static String report(List<ThreadPool> pools) {
    return pools.stream()
        .map(FrameworkAccess::stallReport)
        .flatMap(report -> report.isEmpty() ? Stream.empty() : Stream.of("\n" + report))
        .collect(joining());
  }

  private void failIfATaskFailed() {
    List<Failure> failures = supervisor.takeFailures();
    if (!failures.isEmpty()) {
      Failure first = failures.get(0);
      String others = failures.size() == 1 ? "" : " (and %d more)".formatted(failures.size() - 1);
      throw error(
          "A task of pool '%s' failed, and nobody read the failure: %s%s"
              .formatted(first.pool(), first.cause(), others),
          failures);
    }
  }

  private static AssertionError error(String message, List<Failure> failures) {
    AssertionError error =
        new AssertionError(message, failures.isEmpty() ? null : failures.get(0).cause());
    failures.stream().skip(1).limit(MOST_SUPPRESSED).forEach(f -> error.addSuppressed(f.cause()));
    return error;
  }
}
