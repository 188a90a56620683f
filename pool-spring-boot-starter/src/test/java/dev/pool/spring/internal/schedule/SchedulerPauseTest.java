package dev.pool.spring.internal.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pool.spring.Side;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.ClassUtils;

@Timeout(120)
class SchedulerPauseTest {
  private static final Class<?> CONTEXT = ConfigurableApplicationContext.class;

  @EnableScheduling
  static class Jobs {
    final AtomicInteger runs = new AtomicInteger();

    @Scheduled(fixedDelay = 1, scheduler = "ticks")
    void often() {
      runs.incrementAndGet();
    }
  }

  @ParameterizedTest
  @EnumSource
  void scheduledMethodsRestWhileTheContextIsStopped(Side side) {
    restBetween(side, "stop", "start");
  }

  /** Spring Framework 7 does this to a cached test context while another one is in use. */
  @ParameterizedTest
  @EnumSource
  void scheduledMethodsRestWhileTheContextIsPaused(Side side) {
    assumeTrue(ClassUtils.hasMethod(CONTEXT, "pause"));
    restBetween(side, "pause", "restart");
  }

  private static void restBetween(Side side, String halt, String resume) {
    side.app()
        .withUserConfiguration(Jobs.class)
        .run(
            context -> {
              AtomicInteger runs = context.getBean(Jobs.class).runs;
              AtomicInteger once = new AtomicInteger();
              await().atMost(60, SECONDS).until(() -> runs.get() > 0);

              CONTEXT.getMethod(halt).invoke(context.getSourceApplicationContext());
              int before = runs.get();
              Side.ticks(context).schedule(oneTimeMethod(once), Instant.now());
              await()
                  .during(200, MILLISECONDS)
                  .atMost(30, SECONDS)
                  .until(() -> runs.get() == before && once.get() == 0);

              CONTEXT.getMethod(resume).invoke(context.getSourceApplicationContext());
              await().atMost(60, SECONDS).until(() -> runs.get() > before && once.get() == 1);
            });
  }

  @Test
  void oneTimeMethodThatFellDueInAStoppedContextRunsWhenItCloses() {
    Side.POOL
        .app()
        .run(
            context -> {
              AtomicInteger once = new AtomicInteger();
              context.stop();
              Side.ticks(context).schedule(oneTimeMethod(once), Instant.now()).get();
              assertThat(once).hasValue(0);
              context.close();
              assertThat(once).hasValue(1);
            });
  }

  /** The type in which Spring hands over a {@code Scheduled} method. */
  private static SchedulingAwareRunnable oneTimeMethod(AtomicInteger runs) {
    return runs::incrementAndGet;
  }
}
