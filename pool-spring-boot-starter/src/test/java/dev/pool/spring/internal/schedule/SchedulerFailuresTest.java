package dev.pool.spring.internal.schedule;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Side;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** The pool's handler hears what the {@code ErrorHandler} of Spring's scheduler would. */
@Timeout(120)
class SchedulerFailuresTest {
  private final Alarm alarm = new Alarm();

  @ParameterizedTest
  @EnumSource
  void oneShotFailureIsHeardWhileItsFutureIsStillHeld(Side side) {
    side.app(alarm)
        .run(
            context -> {
              Future<?> held =
                  Side.ticks(context).schedule(() -> Integer.parseInt("x"), Instant.now());
              assertThat(alarm.heard.take().failure()).isInstanceOf(NumberFormatException.class);
              context.close();
              assertThat(alarm.heard).isEmpty();
              assertThat(held.isDone()).isTrue();
            });
  }

  @EnableScheduling
  static class Failing {
    @Scheduled(initialDelay = 1, scheduler = "ticks")
    void once() throws IOException {
      throw new IOException("once");
    }

    @Scheduled(fixedRate = 3_600_000, scheduler = "ticks")
    void hourly() throws IOException {
      throw new IOException("hourly");
    }
  }

  @ParameterizedTest
  @EnumSource
  void checkedExceptionOfAScheduledMethodIsHeardUnwrapped(Side side) {
    side.app(alarm)
        .withUserConfiguration(Failing.class)
        .run(
            context ->
                assertThat(List.of(alarm.heard.take().failure(), alarm.heard.take().failure()))
                    .hasOnlyElementsOfType(IOException.class)
                    .extracting(Throwable::getMessage)
                    .containsExactlyInAnyOrder("once", "hourly"));
  }

  @ParameterizedTest
  @EnumSource
  void periodMustBeAboveZero(Side side) {
    side.app()
        .run(
            context -> {
              TaskScheduler ticks = Side.ticks(context);
              for (Duration period : List.of(Duration.ZERO, Duration.ofSeconds(-1))) {
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> ticks.scheduleAtFixedRate(() -> {}, period));
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> ticks.scheduleWithFixedDelay(() -> {}, period));
              }
            });
  }

  @ParameterizedTest
  @EnumSource
  void timeBeyondTheRangeOfNanosecondsIsFarAway(Side side) {
    side.app(alarm)
        .run(
            context -> {
              TaskScheduler ticks = Side.ticks(context);
              Duration never = Duration.ofMillis(Long.MAX_VALUE);
              assertThat(ticks.schedule(() -> {}, Instant.MAX).getDelay(DAYS)).isGreaterThan(9999);
              assertThat(ticks.scheduleAtFixedRate(() -> {}, Instant.MAX, never).getDelay(DAYS))
                  .isGreaterThan(9999);
              ScheduledFuture<?> onlyOnce = ticks.scheduleWithFixedDelay(() -> {}, never);
              await().atMost(60, SECONDS).until(() -> onlyOnce.getDelay(DAYS) > 9999);
              assertThat(alarm.heard).isEmpty();
            });
  }
}
