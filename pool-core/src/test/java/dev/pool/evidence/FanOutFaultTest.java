package dev.pool.evidence;

import static dev.pool.evidence.Audit.threads;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolStats;
import dev.pool.TaskGroup;
import dev.pool.ThreadPool;
import dev.pool.evidence.Audit.Probe;
import dev.pool.evidence.Watchdog.Body;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Whichever step of a fan-out throws, the call ends, and after all of its tasks. The pools have
 * their threads, since none could start in a heap that stays full until the call ends.
 */
@ExtendWith({Faulting.class, QuietLog.class})
@Timeout(value = 10, unit = MINUTES)
class FanOutFaultTest {
  /** With these, the list of a fan-out's items has to grow. */
  private static final int FILLS_A_PAGE = 17;

  /** Makes a call that gives the pool these items in order, and enters them in the books. */
  private static void strike(Faults faults, ThreadPool pool, List<Probe> items, Body call)
      throws Exception {
    AtomicLong completedInTime = new AtomicLong();
    faults.strike(
        () -> {
          try {
            faults.attempt(call);
          } catch (CompletionException told) {
            assertThat(told.getCause())
                .matches(
                    cause -> Faults.isInjected(cause) || cause.getCause() instanceof IOException);
          }
          completedInTime.set(pool.stats().completedCount());
        });
    assertThat(pool.awaitIdle(Duration.ofDays(1))).isTrue();
    PoolStats end = pool.stats();
    assertThat(end.completedCount()).as("%s", end).isEqualTo(completedInTime.get());
    // An item that has not run was dropped, or else the fault failed it as it started.
    long drops = end.droppedCount();
    for (Probe item : items.subList(0, (int) end.acceptedCount())) {
      item.droppable().accepted = item.runs.get() > 0 || drops-- > 0;
    }
  }

  @Test
  void mapping() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(1).prestart(true).build());
          List<Probe> items = Stream.generate(audit::task).limit(FILLS_A_PAGE).toList();
          strike(
              faults,
              pool,
              items,
              () -> assertThat(pool.map(items, Probe::call).size()).isEqualTo(FILLS_A_PAGE));
        });
  }

  @Test
  void goingThroughAFullPoolWithAKeyAndDeadlines() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          Duration never = Duration.ofDays(1);
          ThreadPool pool =
              audit.of(
                  threads(1)
                      .prestart(true)
                      .queueCapacity(1)
                      .queueTimeout(never)
                      .runTimeout(never)
                      .build());
          List<Probe> items = List.of(audit.task(), audit.task(), audit.task());
          strike(faults, pool, items, () -> pool.forKey("key").forEach(items, Probe::run));
        });
  }

  @Test
  void stoppingAfterAFailure() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(2).prestart(true).build());
          Probe held = audit.held();
          Probe failing =
              audit.task(
                  () -> {
                    held.started.await();
                    throw new IOException();
                  });
          List<Probe> items = List.of(held, failing, audit.task());
          strike(faults, pool, items, () -> pool.forEach(items, Probe::run));
        });
  }

  @Test
  void closingAGroupThatWasNotJoined() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(1).prestart(true).build());
          List<Probe> items = List.of(audit.held(), audit.task());
          strike(
              faults,
              pool,
              items,
              () -> {
                try (TaskGroup group = pool.group()) {
                  items.forEach(item -> group.fork((Callable<?>) item));
                  faults.await(() -> items.get(0).runs.get() > 0);
                }
              });
        });
  }
}
