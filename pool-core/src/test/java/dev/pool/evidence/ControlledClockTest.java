package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.FrameworkAccess;
import dev.pool.ManualClock;
import dev.pool.PoolBuilder;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The races of a manual clock, with one thread frozen before each of its steps in turn. */
@ExtendWith(Stepping.class)
@Timeout(value = 10, unit = MINUTES)
class ControlledClockTest {
  private static PoolBuilder idle() {
    return ThreadPool.builder("race").coreSize(1).prestart(true);
  }

  @Test
  void poolsThatHandWorkToEachOtherAreNeverTakenForIdle() throws Exception {
    Schedule.explore(
        schedule -> {
          try (ThreadPool receiver = idle().threadFactory(schedule.workers()).build()) {
            ThreadPool sender = schedule.build(idle());
            CompletableFuture<String> send = new CompletableFuture<>();
            CompletableFuture<String> end = new CompletableFuture<>();
            sender.execute(
                () -> {
                  send.join();
                  receiver.execute(end::join);
                });
            List<ThreadPool> both = List.of(receiver, sender);
            schedule.race(
                () -> assertThat(FrameworkAccess.awaitIdle(both, Duration.ZERO)).isFalse(),
                () -> send.complete("go"));
            end.complete("go");
            sender.close(); // Before the receiver.
          }
        });
  }

  @Test
  void timerSetDuringAnAdvanceRunsByTheEndOfTheNext() throws Exception {
    Schedule.explore(
        schedule -> {
          ManualClock clock = new ManualClock();
          ScheduledThreadPool pool = schedule.buildScheduled(idle().clock(clock));
          CompletableFuture<Future<?>> timer = new CompletableFuture<>();
          schedule.race(
              () -> timer.complete(pool.schedule(() -> {}, 1, HOURS)),
              () -> clock.advance(Duration.ofHours(2)));
          clock.advance(Duration.ofHours(1));
          assertThat(timer.get().isDone()).isTrue();
        });
  }
}
