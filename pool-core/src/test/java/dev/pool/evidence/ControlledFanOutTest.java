package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pool.PoolBuilder;
import dev.pool.PoolView;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import dev.pool.evidence.Watchdog.Body;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The races of a fan-out, with one thread frozen before each of its steps in turn. */
@ExtendWith({Stepping.class, QuietLog.class})
@Timeout(value = 10, unit = MINUTES)
class ControlledFanOutTest {
  private static final Body NOTHING = () -> {};

  private static PoolBuilder idle(int threads) {
    return ThreadPool.builder("race").coreSize(threads).prestart(true);
  }

  /** Counts from 0, and opens the latch as the last item is read. */
  private static Iterable<Integer> opening(CountDownLatch latch, int items) {
    return () ->
        IntStream.range(0, items)
            .peek(
                item -> {
                  if (item == items - 1) {
                    latch.countDown();
                  }
                })
            .iterator();
  }

  private static CountDownLatch occupy(PoolView view, int threads) throws InterruptedException {
    CountDownLatch gate = new CountDownLatch(1);
    CountDownLatch started = new CountDownLatch(threads);
    Callable<Boolean> held =
        () -> {
          started.countDown();
          gate.await();
          return true;
        };
    for (int i = 0; i < threads; i++) {
      view.submit(held);
    }
    started.await();
    return gate;
  }

  @Test
  void itemThatEndsAsTheCallerBeginsToWaitWakesIt() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(1));
          CountDownLatch read = new CountDownLatch(1);
          schedule.race(
              () -> assertThat(pool.map(opening(read, 2), 1, item -> item)).containsExactly(0, 1),
              NOTHING);
        });
  }

  @Test
  void itemThatLeavesTheQueueAsTheCallerBeginsToWaitLetsTheNextIn() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(3).queueCapacity(1));
          CountDownLatch others = occupy(pool, 2);
          CyclicBarrier allRun = new CyclicBarrier(3);
          schedule.race(
              () -> assertThat(pool.map(opening(others, 3), item -> allRun.await())).hasSize(3),
              NOTHING);
        });
  }

  @Test
  void itemThatStartsBeforeItIsListedIsInterruptedByAFailure() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(2));
          CountDownLatch secondRuns = new CountDownLatch(1);
          Callable<Boolean> first =
              () -> {
                secondRuns.await();
                throw new IOException();
              };
          Callable<Boolean> second =
              () -> {
                secondRuns.countDown();
                new CountDownLatch(1).await();
                return true;
              };
          schedule.race(
              () ->
                  assertThatThrownBy(() -> pool.map(List.of(first, second), Callable::call))
                      .hasCauseInstanceOf(IOException.class)
                      .hasNoSuppressedExceptions(),
              NOTHING);
        });
  }

  @Test
  void itemAdmittedAsAnEarlierOneOfItsKeyFailsNeverRuns() throws Exception {
    Schedule.explore(
        schedule -> {
          PoolView keyed = schedule.build(idle(1)).forKey("key");
          CountDownLatch read = new CountDownLatch(1);
          Queue<Integer> ran = new ConcurrentLinkedQueue<>();
          Body call =
              () ->
                  keyed.forEach(
                      opening(read, 2),
                      item -> {
                        ran.add(item);
                        read.await();
                        throw new IOException();
                      });
          schedule.race(
              () -> assertThatThrownBy(call::run).hasCauseInstanceOf(IOException.class), NOTHING);
          assertThat(ran).containsExactly(0);
        });
  }

  @Test
  void itemBehindAnEvictedOneOfItsKeyNeverRuns() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool =
              schedule.build(
                  idle(1).queueCapacity(2).rejectionPolicy(RejectionPolicy.discardOldest()));
          CountDownLatch gate = occupy(pool, 1);
          Queue<Integer> ran = new ConcurrentLinkedQueue<>();
          Future<?> call =
              Watchdog.start(
                  "caller",
                  () -> {
                    Throwable told =
                        catchThrowable(() -> pool.forKey("key").forEach(List.of(0, 1), ran::add));
                    assertThat(ran)
                        .as("%s", told)
                        .isSubsetOf(ran.contains(0) ? List.of(0, 1) : List.of());
                    assertThat(told == null).isEqualTo(ran.size() == 2);
                  });
          while (pool.stats().queueSize() < 2) {
            schedule.awaitQuiet();
          }
          schedule.race(() -> pool.execute(() -> {}), gate::countDown);
          call.get();
        });
  }

  @Test
  void itemCancelledAsItReturnsIsNeverTakenForAResult() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(1));
          CountDownLatch started = new CountDownLatch(1);
          CountDownLatch gate = new CountDownLatch(1);
          Callable<String> held =
              () -> {
                started.countDown();
                gate.await();
                return "ran";
              };
          Future<?> call =
              Watchdog.start(
                  schedule.workers(),
                  () -> {
                    try {
                      assertThat(pool.map(List.of(held), Callable::call)).containsExactly("ran");
                    } catch (CompletionException told) {
                      assertThat(told).hasCauseInstanceOf(CancellationException.class);
                    }
                  });
          started.await();
          schedule.race(pool::cancelRunning, gate::countDown);
          call.get();
        });
  }

  @Test
  void callThatMeetsShutdownNowEndsAfterItsTasks() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(1).queueCapacity(1));
          AtomicInteger ran = new AtomicInteger();
          AtomicInteger ranInTime = new AtomicInteger();
          schedule.race(
              () -> {
                try {
                  assertThat(pool.map(List.of(1, 2), item -> ran.incrementAndGet()))
                      .containsExactly(1, 2);
                } catch (CompletionException | RejectedExecutionException told) {
                  assertThat(told.getMessage()).containsAnyOf("shutdown", "shut down");
                }
                ranInTime.set(ran.get());
              },
              pool::shutdownNow);
          pool.close();
          assertThat(ran).hasValue(ranInTime.get());
        });
  }
}
