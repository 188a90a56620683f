package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.DropReason;
import dev.pool.PoolBuilder;
import dev.pool.PoolView;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The races of a view's timeout. No timer thread runs here, as if it were very late. */
@ExtendWith({Stepping.class, QuietLog.class})
@Timeout(value = 10, unit = MINUTES)
class ControlledTimeoutTest {
  private static final Duration UP_AT_ONCE = Duration.ofNanos(1);

  private static PoolBuilder single() {
    return ThreadPool.builder("race")
        .coreSize(1)
        .queueCapacity(1)
        .rejectionPolicy(RejectionPolicy.block(Duration.ofDays(1)));
  }

  private static void expires(PoolView view) {
    assertThatThrownBy(() -> view.withTimeout(UP_AT_ONCE).submit(() -> "ran").get())
        .hasCauseInstanceOf(TimeoutException.class);
  }

  @Test
  void overdueTaskPassesItsKeyOnWithoutRunning() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.build(single().prestart(true));
          PoolView key = pool.forKey("key");
          schedule.race(() -> expires(key), () -> key.submit(() -> "ran").get());
          assertThat(pool.stats().droppedCount(DropReason.EXPIRED)).isOne();
        });
  }

  @Test
  void taskThatExpiresAsRoomComesIsCountedOnceAndHoldsNoPlace() throws Exception {
    Schedule.explore(
        schedule -> {
          ThreadPool pool = schedule.buildScheduled(single());
          CompletableFuture<String> gate = new CompletableFuture<>();
          pool.execute(gate::join);
          pool.execute(() -> {});
          schedule.race(() -> expires(pool), () -> gate.complete("open"));
          pool.close();
          assertThat(pool.stats().droppedCount()).isOne();
          assertThat(pool.stats().queueRemaining()).isOne();
        });
  }
}
