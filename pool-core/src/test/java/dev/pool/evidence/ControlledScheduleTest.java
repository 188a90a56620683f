package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.Growth;
import dev.pool.PoolBuilder;
import dev.pool.PoolView;
import dev.pool.QueueOrder;
import dev.pool.RejectionPolicy;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.evidence.Watchdog.Body;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The engine's races, with one thread frozen before each of its steps in turn. */
@ExtendWith(Stepping.class)
@Timeout(value = 10, unit = MINUTES)
class ControlledScheduleTest {
  private static final RejectionPolicy WAIT_FOR_ROOM = RejectionPolicy.block(Duration.ofDays(1));

  private static PoolBuilder idle(int threads) {
    return ThreadPool.builder("race").coreSize(threads).prestart(true);
  }

  private static PoolBuilder retiringAtOnce() {
    return ThreadPool.builder("race").coreSize(0).maxSize(1).keepAlive(Duration.ZERO);
  }

  @Test
  void taskGivenAsTheWorkerGoesIdleRuns() throws Exception {
    bothTasksRun(() -> idle(1));
  }

  @Test
  void taskGivenAsTheLastWorkerRetiresRuns() throws Exception {
    bothTasksRun(ControlledScheduleTest::retiringAtOnce);
  }

  @Test
  void taskPutInAUsersQueueAsTheLastWorkerRetiresRuns() throws Exception {
    bothTasksRun(() -> retiringAtOnce().queue(new LinkedBlockingQueue<>()));
  }

  @Test
  void callerWaitingForAHandOffGetsTheWorker() throws Exception {
    bothTasksRun(() -> idle(1).queueCapacity(0).rejectionPolicy(WAIT_FOR_ROOM));
  }

  @Test
  void callerWaitingForAHandOffReplacesARetiringWorker() throws Exception {
    bothTasksRun(() -> retiringAtOnce().queueCapacity(0).rejectionPolicy(WAIT_FOR_ROOM));
  }

  @Test
  void workerThatHasEndedItsTaskIsNeverTakenForBusy() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(1).queueCapacity(0));
          schedule.race(
              () -> {
                for (int i = 0; i < 2; i++) {
                  assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
                }
              },
              pool::stats);
        });
  }

  @Test
  void workerThatEndsItsTaskAsAnotherIsRefusedDoesNotStayBusy() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool =
              schedule.build(idle(1).queueCapacity(0).rejectionPolicy(RejectionPolicy.discard()));
          CountDownLatch gate = new CountDownLatch(1);
          pool.submit(() -> gate.await(1, DAYS));
          schedule.race(() -> pool.execute(() -> {}), gate::countDown);
          // Free is not enough: nobody waits for a worker that was frozen for too long.
          assertThat(pool.awaitIdle(Duration.ofDays(1))).isTrue();
          assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
        });
  }

  @Test
  void callerWaitsForAWorkerThatAnotherHasJustCounted() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool =
              schedule.build(ThreadPool.builder("race").coreSize(0).maxSize(1).queueCapacity(1));
          Body give =
              () -> {
                long start = System.nanoTime();
                try {
                  pool.execute(() -> {});
                } catch (RejectedExecutionException refused) {
                  // A slow machine may keep the other thread frozen beyond admission's patience.
                  assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(333_000_000);
                }
              };
          schedule.race(give, give);
        });
  }

  private static void bothTasksRun(Supplier<PoolBuilder> settings) throws InterruptedException {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(settings.get());
          Body roundTrip = () -> assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
          schedule.race(roundTrip, roundTrip);
        });
  }

  @Test
  void tasksThatCountedOnOneWakeUpGetAThreadEach() throws Exception {
    twoTasksMeet(() -> idle(2));
  }

  @Test
  void tasksThatCountedOnOneWorkerGrowThePool() throws Exception {
    twoTasksMeet(() -> idle(1).maxSize(2).growth(Growth.THREADS_FIRST));
  }

  private static void twoTasksMeet(Supplier<PoolBuilder> settings) throws InterruptedException {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(settings.get());
          CyclicBarrier barrier = new CyclicBarrier(2);
          Callable<Integer> meet = barrier::await;
          schedule.race(
              () -> pool.submit(() -> {}).get(),
              () -> {
                Future<Integer> one = pool.submit(meet);
                Future<Integer> other = pool.submit(meet);
                assertThat(one.get() + other.get()).isEqualTo(1);
              });
        });
  }

  /** No helper thread runs here, so a lending that is missed is never made up for. */
  @Test
  void parentsThatWaitAsTheirSparesFinishGetEachChildRun() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(2));
          CyclicBarrier bothRun = new CyclicBarrier(3);
          Semaphore go = new Semaphore(0);
          Callable<Integer> parent =
              () -> {
                bothRun.await();
                go.acquire();
                return pool.submit(() -> 1).get()
                    + pool.submitCompletable(() -> 1).thenApplyAsync(n -> n, pool).join();
              };
          List<Future<Integer>> parents = List.of(pool.submit(parent), pool.submit(parent));
          bothRun.await();
          schedule.race(go::release, go::release);
          assertThat(parents.get(0).get() + parents.get(1).get()).isEqualTo(4);
        });
  }

  @Test
  void taskQueuedDuringShutdownRunsOrIsRefused() throws Exception {
    shutdownLosesNothing(() -> idle(1), pool -> pool);
  }

  @Test
  void taskThatStartsAThreadDuringShutdownRunsOrIsRefused() throws Exception {
    shutdownLosesNothing(ControlledScheduleTest::retiringAtOnce, pool -> pool);
  }

  @Test
  void taskPutInAUsersQueueDuringShutdownRunsOrIsRefused() throws Exception {
    shutdownLosesNothing(() -> idle(1).queue(new LinkedBlockingQueue<>()), pool -> pool);
  }

  @Test
  void keyedTaskGivenDuringShutdownRunsOrIsRefused() throws Exception {
    shutdownLosesNothing(() -> idle(1).queueOrder(QueueOrder.PRIORITY), pool -> pool.forKey("key"));
  }

  private static void shutdownLosesNothing(
      Supplier<PoolBuilder> settings, Function<ThreadPool, Executor> wayIn)
      throws InterruptedException {
    for (boolean now : new boolean[] {false, true}) {
      Schedule.explore(
          schedule -> {
            ThreadPool pool = schedule.build(settings.get());
            AtomicInteger fates = new AtomicInteger();
            AtomicInteger accepted = new AtomicInteger();
            AtomicInteger fatesAtTermination = new AtomicInteger();
            schedule.race(
                () -> accepted.set(giveTwo(wayIn.apply(pool), fates::incrementAndGet)),
                () -> {
                  if (now) {
                    fates.addAndGet(pool.shutdownNow().size());
                  } else {
                    pool.shutdown();
                  }
                  pool.awaitTermination(1, DAYS);
                  fatesAtTermination.set(fates.get());
                });
            assertThat(fatesAtTermination).as("tasks run or returned").hasValue(accepted.get());
            assertThat(fates).as("tasks run or returned").hasValue(accepted.get());
          });
    }
  }

  @Test
  void taskQueuedBehindABusyWorkerDuringShutdownNowIsReturnedOrRefused() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(1));
          CompletableFuture<Void> started = new CompletableFuture<>();
          CompletableFuture<Void> mayEnd = new CompletableFuture<>();
          pool.execute(
              () -> {
                started.complete(null);
                mayEnd.join();
              });
          started.get();
          AtomicInteger accepted = new AtomicInteger();
          AtomicInteger returned = new AtomicInteger();
          schedule.race(
              () -> accepted.set(giveTwo(pool, () -> {})),
              () -> returned.set(pool.shutdownNow().size()));
          mayEnd.complete(null);
          assertThat(returned).as("tasks returned").hasValue(accepted.get());
        });
  }

  /** Returns how many were accepted. */
  private static int giveTwo(Executor executor, Runnable task) {
    for (int given = 0; given < 2; given++) {
      try {
        executor.execute(task);
      } catch (RejectedExecutionException shutDown) {
        return given;
      }
    }
    return 2;
  }

  @Test
  void tasksOfOneKeyNeverOverlapAsItsLineIsForgotten() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(3));
          PoolView key = pool.forKey("key");
          CountDownLatch mayEnd = new CountDownLatch(1);
          Callable<Boolean> hold = () -> mayEnd.await(1, DAYS);
          schedule.race(() -> key.submit(() -> {}), () -> key.submit(hold));
          schedule.awaitQuiet();
          Future<?> last = key.submit(() -> {});
          schedule.awaitQuiet();
          assertThat(last).as("a task behind one that runs").isNotDone();
          mayEnd.countDown();
          last.get();
        });
  }

  @Test
  void keyIsNotBusyBecauseOfATaskThatIsRefused() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(idle(1).queueCapacity(0));
          CountDownLatch mayEnd = new CountDownLatch(1);
          Future<?> blocker = pool.submit(() -> mayEnd.await(1, DAYS));
          AtomicInteger accepted = new AtomicInteger();
          Body give = () -> accepted.addAndGet(giveTwo(pool.forKey("key"), () -> {}));
          schedule.race(
              give,
              () -> {
                mayEnd.countDown();
                blocker.get();
                give.run();
              });
          assertThat(accepted).hasPositiveValue();
        });
  }

  @Test
  void interruptOfACancelNeverHitsTheNextTask() throws Exception {
    cancelHitsOnlyItsTask((pool, task) -> pool.submit(task), false);
  }

  @Test
  void interruptOfATimersCancelNeverHitsTheNextTask() throws Exception {
    cancelHitsOnlyItsTask(
        (pool, task) -> ((ScheduledThreadPool) pool).schedule(task, 0, DAYS), true);
  }

  private static void cancelHitsOnlyItsTask(
      BiFunction<ThreadPool, Callable<Boolean>, Future<?>> give, boolean scheduler)
      throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = scheduler ? schedule.buildScheduled(idle(1)) : schedule.build(idle(1));
          CountDownLatch started = new CountDownLatch(1);
          CountDownLatch mayEnd = new CountDownLatch(1);
          CountDownLatch cancelReturned = new CountDownLatch(1);
          Future<?> cancelled =
              give.apply(
                  pool,
                  () -> {
                    started.countDown();
                    return mayEnd.await(1, DAYS);
                  });
          Future<Boolean> nextIsLeftAlone =
              pool.submit(() -> cancelReturned.await(1, DAYS) && !Thread.interrupted());
          started.await();
          schedule.race(
              () -> {
                cancelled.cancel(true);
                cancelReturned.countDown();
              },
              mayEnd::countDown);
          assertThat(nextIsLeftAlone.get()).isTrue();
        });
  }
}
