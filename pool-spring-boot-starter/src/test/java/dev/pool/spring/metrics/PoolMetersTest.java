package dev.pool.spring.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.Growth;
import dev.pool.ThreadPool;
import dev.pool.spring.BootConfigurations;
import dev.pool.spring.PoolAutoConfiguration;
import dev.pool.spring.PoolRegistry;
import dev.pool.spring.internal.RecentTimes;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

@Timeout(120)
class PoolMetersTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final AutoConfigurations ACTUATOR =
      BootConfigurations.named(
          "MetricsAutoConfiguration", "CompositeMeterRegistryAutoConfiguration");

  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final ApplicationContextRunner withoutRegistry =
      new ApplicationContextRunner()
          .withConfiguration(
              AutoConfigurations.of(
                  PoolAutoConfiguration.class, PoolMetricsAutoConfiguration.class))
          .withPropertyValues("pool.executors.orders.core-size=1");
  private final ApplicationContextRunner application =
      withoutRegistry.withBean("meters", MeterRegistry.class, () -> meters);

  @Test
  void theMetersFollowAPoolThroughAStall() {
    application
        .withPropertyValues(
            "pool.defaults.queue-capacity=1",
            "pool.defaults.rejection-policy=discard",
            "pool.defaults.stall-after=50ms")
        .run(
            context -> {
              ThreadPool pool = orders(context);
              CompletableFuture<Void> release = new CompletableFuture<>();
              pool.execute(release::join);
              pool.submit(() -> Integer.parseInt("nobody reads this failure"));
              pool.execute(() -> {});
              System.gc();
              try {
                expect("executor.stalled", 1);
                expect("executor.active", 1);
                expect("executor.pool.size", 1);
                expect("executor.queued", 1);
                expect("executor.queue.remaining", 0);
                expect("executor.rejected", 1);
                assertThat(
                        meters
                            .get("executor.dropped")
                            .tag("reason", "discarded")
                            .functionCounter()
                            .count())
                    .isOne();
              } finally {
                release.complete(null);
              }
              expect("executor.completed", 2);
              expect("executor.failed", 1);
              expect("executor.stalled", 0);
              expect("executor", 2);
              expect("executor.idle", 2);

              pool.reconfigure(live -> live.coreSize(2).maxSize(3));
              expect("executor.pool.core", 2);
              expect("executor.pool.max", 3);
              expect("executor.pool.limit", 3);

              pool.reconfigure(live -> live.growth(Growth.ADAPTIVE).maxSize(50));
              expect("executor.pool.limit", 8);
            });
  }

  @Test
  void waitingAndRunningAreTimedApart() {
    application.run(
        context -> {
          long start = System.nanoTime();
          CompletableFuture<Long> began = new CompletableFuture<>();
          orders(context)
              .submit(
                  () -> {
                    began.complete(System.nanoTime());
                    await().pollDelay(Duration.ofMillis(200)).atMost(PATIENCE).until(() -> true);
                  })
              .get();
          expect("executor", 1);

          assertThat(meters.get("executor").timer().totalTime(NANOSECONDS))
              .isGreaterThanOrEqualTo(200e6);
          assertThat(meters.get("executor.idle").timer().totalTime(NANOSECONDS))
              .isLessThanOrEqualTo((double) (began.get() - start));
        });
  }

  @Test
  void executorsAndSchedulersHaveMicrometersOwnNamesTypesAndUnits() {
    SimpleMeterRegistry theirs = new SimpleMeterRegistry();
    ExecutorService jdk = Executors.newFixedThreadPool(1);
    ExecutorServiceMetrics.monitor(theirs, jdk, "orders");
    ExecutorServiceMetrics.monitor(theirs, jdk, "ticks");

    application
        .withPropertyValues("pool.schedulers.ticks.core-size=1")
        .run(context -> assertThat(shapes(meters)).containsAll(shapes(theirs)));
    assertThat(shapes(theirs)).hasSizeGreaterThanOrEqualTo(18);
    jdk.shutdown();
  }

  @Test
  void bootsSettingsForHistogramsAndSwitchingOffApply() {
    application
        .withConfiguration(ACTUATOR)
        .withPropertyValues(
            "management.metrics.distribution.slo.executor=1h",
            "management.metrics.enable.executor.idle=false",
            "management.metrics.enable.executor.queued=false")
        .run(
            context -> {
              orders(context).execute(() -> {});
              expect("executor", 1);

              assertThat(meters.get("executor").timer().takeSnapshot().histogramCounts())
                  .hasSize(1);
              assertThat(meters.find("executor.idle").meter()).isNull();
              assertThat(meters.find("executor.queued").meter()).isNull();
            });
  }

  @Test
  void eachOfSeveralRegistriesCountsATaskOnce() {
    for (ApplicationContextRunner runner :
        List.of(withoutRegistry, withoutRegistry.withConfiguration(ACTUATOR))) {
      runner
          .withBean("first", SimpleMeterRegistry.class, SimpleMeterRegistry::new)
          .withBean("second", SimpleMeterRegistry.class, SimpleMeterRegistry::new)
          .run(
              context -> {
                orders(context).execute(() -> {});
                orders(context).close();

                assertThat(context.getBeansOfType(SimpleMeterRegistry.class).values())
                    .hasSize(2)
                    .allSatisfy(each -> assertThat(each.get("executor").timer().count()).isOne());
              });
    }
  }

  @Test
  void aTimerThatIsOffInEveryMemberOfACompositeHearsNothing() {
    meters.config().meterFilter(MeterFilter.denyNameStartsWith("executor.idle"));
    CompositeMeterRegistry composite = new CompositeMeterRegistry().add(meters);
    try (ThreadPool pool = ThreadPool.builder("orders").build()) {
      CompletableFuture<Long> ownListener = new CompletableFuture<>();
      pool.reconfigure(live -> live.onWaitTime(ownListener::complete));

      TimeMeters.attach(pool, List.of(composite), new RecentTimes());
      pool.execute(() -> {});

      assertThat(ownListener).as("the hook that no timer took over").succeedsWithin(PATIENCE);
      expect("executor", 1);
    }
  }

  @Test
  void aPoolWithItsOwnQueueGoesWithoutTimes() {
    try (ThreadPool pool =
        ThreadPool.builder("orders").queue(new LinkedBlockingQueue<>()).build()) {
      TimeMeters.attach(pool, List.of(meters), new RecentTimes());

      assertThat(pool.submit(() -> "ran")).succeedsWithin(PATIENCE);
    }
    assertThat(meters.get("executor").timers()).extracting(Timer::count).containsExactly(0L);
  }

  @Test
  void poolsWorkWithoutARegistryAndWithoutMicrometer() {
    withoutRegistry.run(
        context -> assertThat(orders(context).submit(() -> 1)).succeedsWithin(PATIENCE));
    withoutRegistry
        .withClassLoader(new FilteredClassLoader("io.micrometer.core"))
        .run(
            context ->
                assertThat(context)
                    .hasSingleBean(PoolRegistry.class)
                    .doesNotHaveBean(PoolMeters.class));
  }

  private static ThreadPool orders(ApplicationContext context) {
    return context.getBean(PoolRegistry.class).pools().get("orders");
  }

  /** Waits for a gauge's value, or a counter's or timer's count. */
  private void expect(String name, double value) {
    Meter meter = meters.get(name).tag("name", "orders").meter();
    await(name)
        .atMost(PATIENCE)
        .until(() -> meter.measure().iterator().next().getValue(), now -> now == value);
  }

  private static List<String> shapes(MeterRegistry registry) {
    return registry.getMeters().stream()
        .map(Meter::getId)
        .map(id -> id.getName() + id.getTags() + id.getType() + id.getBaseUnit())
        .toList();
  }
}
