package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.DropReason;
import dev.pool.PoolBuilder;
import dev.pool.PoolView;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import dev.pool.evidence.Watchdog.Body;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The races at the limit of a key, with one thread frozen before each of its steps in turn. */
@ExtendWith({Stepping.class, QuietLog.class})
@Timeout(value = 10, unit = MINUTES)
class ControlledKeyCapacityTest {
  private static final RejectionPolicy WAIT_FOR_ROOM = RejectionPolicy.block(Duration.ofDays(1));

  private static PoolBuilder limited(int perKey, RejectionPolicy policy) {
    return ThreadPool.builder("race")
        .coreSize(1)
        .queueCapacity(10)
        .queueCapacityPerKey(perKey)
        .rejectionPolicy(policy);
  }

  /** Holds the only worker until the result is completed. */
  private static CompletableFuture<String> occupy(PoolView view) {
    CompletableFuture<String> gate = new CompletableFuture<>();
    view.execute(gate::join);
    return gate;
  }

  /** The first call of a race must end by itself, so one that waits gets a thread of its own. */
  private static void raceWithWait(Schedule schedule, Body waiting, Body other) throws Exception {
    CompletableFuture<Future<?>> call = new CompletableFuture<>();
    schedule.race(() -> call.complete(Watchdog.start(schedule.workers(), waiting)), other);
    call.get().get();
  }

  @Test
  void callerGetsTheRoomThatAStartingLeaderLeaves() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(limited(1, WAIT_FOR_ROOM));
          CompletableFuture<String> gate = occupy(pool);
          CompletableFuture<String> leader = occupy(pool.forKey("key"));
          raceWithWait(
              schedule, () -> pool.forKey("key").execute(() -> {}), () -> gate.complete("open"));
          leader.complete("open");
        });
  }

  @Test
  void callerGetsTheRoomThatACancelLeaves() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(limited(1, WAIT_FOR_ROOM));
          PoolView key = pool.forKey("key");
          CompletableFuture<String> gate = occupy(key);
          Future<?> waiting = key.submit(() -> {});
          raceWithWait(schedule, () -> key.execute(() -> {}), () -> waiting.cancel(false));
          gate.complete("open");
        });
  }

  @Test
  void callersOutliveTheLineThatRefusedThem() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(limited(1, WAIT_FOR_ROOM));
          PoolView key = pool.forKey("key");
          CompletableFuture<String> gate = occupy(pool);
          Future<?> only = key.submit(() -> {});
          Body giveAndCancel = () -> key.submit(() -> {}).cancel(false);
          Future<?> one = Watchdog.start(schedule.workers(), giveAndCancel);
          Future<?> two = Watchdog.start(schedule.workers(), giveAndCancel);
          raceWithWait(schedule, giveAndCancel, () -> only.cancel(false));
          one.get();
          two.get();
          gate.complete("open");
        });
  }

  @Test
  void callerThatBeginsToWaitHearsOfAShutdown() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(limited(1, WAIT_FOR_ROOM));
          CompletableFuture<String> gate = occupy(pool);
          pool.forKey("key").execute(() -> {});
          raceWithWait(schedule, () -> assertThat(tryToGive(pool)).isNull(), pool::shutdown);
          gate.complete("open");
        });
  }

  private static Future<?> tryToGive(ThreadPool pool) {
    try {
      return pool.forKey("key").submit(() -> {});
    } catch (RejectedExecutionException refused) {
      return null;
    }
  }

  @Test
  void lastPlaceOfAKeyGoesToExactlyOneOfTwoCallers() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(limited(1, RejectionPolicy.abort()));
          CompletableFuture<String> gate = occupy(pool);
          AtomicInteger accepted = new AtomicInteger();
          Body give = () -> accepted.addAndGet(tryToGive(pool) == null ? 0 : 1);
          schedule.race(give, give);
          assertThat(accepted).hasValue(1);
          gate.complete("open");
        });
  }

  @Test
  void placesSetAsideForFollowersKeepTheCapacityExact() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(limited(-1, RejectionPolicy.discard()).queueCapacity(5));
          CompletableFuture<String> gate = occupy(pool.forKey("key"));
          pool.execute(() -> {});
          schedule.race(() -> giveThree(pool.forKey("key")), () -> giveThree(pool));
          assertThat(pool.stats().droppedCount()).isEqualTo(2);
          assertThat(pool.stats().queueSize()).isEqualTo(5);
          gate.complete("open");
        });
  }

  @Test
  void bareTaskThatIsEvictedAsAWorkerTakesItHasOneFate() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool =
              schedule.build(limited(-1, RejectionPolicy.discardOldest()).queueCapacity(1));
          CompletableFuture<String> gate = occupy(pool);
          List<Integer> ran = new CopyOnWriteArrayList<>();
          pool.execute(() -> ran.add(0));
          CompletableFuture<Boolean> newcomer = new CompletableFuture<>();
          schedule.race(
              () -> pool.execute(() -> newcomer.complete(ran.add(1))), () -> gate.complete("open"));
          newcomer.get();
          pool.close();
          assertThat(ran).isSorted().hasSize(2 - (int) pool.stats().droppedCount());
        });
  }

  private static void giveThree(PoolView view) {
    for (int task = 0; task < 3; task++) {
      view.execute(() -> {});
    }
  }

  @Test
  void followerThatItsWorkerTakesBesideACancelOrAStopHasOneFate() throws Exception {
    for (boolean stop : new boolean[] {false, true}) {
      Schedule.explore(
          schedule -> {
            ThreadPool pool = schedule.build(limited(-1, RejectionPolicy.abort()));
            PoolView key = pool.forKey("key");
            CompletableFuture<String> gate = occupy(key);
            AtomicInteger fates = new AtomicInteger();
            Future<?> next = key.submit(() -> {});
            key.execute(fates::incrementAndGet);
            key.execute(fates::incrementAndGet);
            schedule.race(
                () -> gate.complete("open"),
                () -> {
                  if (stop) {
                    pool.shutdownNow().forEach(Runnable::run);
                  } else {
                    next.cancel(false);
                  }
                });
            pool.close();
            assertThat(next).isDone();
            assertThat(fates).hasValue(2);
            assertThat(pool.stats().queueSize()).isZero();
          });
    }
  }

  @Test
  void leaderThatIsEvictedAsAWorkerTakesItHasOneFate() throws Exception {
    for (int limit = 1; limit <= 2; limit++) {
      int waiting = limit;
      Schedule.explore(
          schedule -> {
            ThreadPool pool = schedule.build(limited(waiting, RejectionPolicy.discardOldest()));
            CompletableFuture<String> gate = occupy(pool);
            List<Integer> ran = new CopyOnWriteArrayList<>();
            for (int i = 0; i < waiting; i++) {
              int label = i;
              pool.forKey("key").execute(() -> ran.add(label));
            }
            schedule.race(
                () -> pool.forKey("key").execute(() -> ran.add(waiting)),
                () -> gate.complete("open"));
            pool.close();
            long evicted = pool.stats().droppedCount(DropReason.EVICTED);
            assertThat(ran).isSorted().endsWith(waiting).hasSize(waiting + 1 - (int) evicted);
            assertThat(pool.stats().queueRemaining()).isEqualTo(10);
          });
    }
  }

  @Test
  void evictionBesideACancelLeavesTheRightPlacesTaken() throws Exception {
    for (int cancelled = 0; cancelled < 2; cancelled++) {
      int which = cancelled;
      Schedule.explore(
          schedule -> {
            ThreadPool pool = schedule.build(limited(2, RejectionPolicy.discardOldest()));
            CompletableFuture<String> gate = occupy(pool);
            PoolView key = pool.forKey("key");
            List<Future<?>> all =
                new CopyOnWriteArrayList<>(List.of(key.submit(() -> {}), key.submit(() -> {})));
            schedule.race(() -> all.add(key.submit(() -> {})), () -> all.get(which).cancel(false));
            assertThat(all).filteredOn(task -> !task.isDone()).hasSize(pool.stats().queueSize());
            gate.complete("open");
            all.get(2).get();
          });
    }
  }

  @Test
  void poolDoesNotTerminateBeforeAnEvictedFutureHasEnded() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(limited(1, RejectionPolicy.discardOldest()));
          CompletableFuture<String> gate = occupy(pool);
          Future<?> oldest = tryToGive(pool);
          CompletableFuture<Future<?>> newcomer = new CompletableFuture<>();
          schedule.race(
              () -> newcomer.complete(tryToGive(pool)),
              () -> {
                pool.shutdownNow();
                gate.complete("open");
                assertThat(pool.awaitTermination(1, DAYS)).isTrue();
                assertThat(oldest.isDone()).isTrue();
              });
          assertThat(newcomer.get() == null || newcomer.get().isDone()).isTrue();
        });
  }
}
