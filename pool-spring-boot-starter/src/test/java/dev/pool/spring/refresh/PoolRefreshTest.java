package dev.pool.spring.refresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.PoolSettings;
import dev.pool.ThreadPool;
import dev.pool.spring.PoolAutoConfiguration;
import dev.pool.spring.PoolCustomizer;
import dev.pool.spring.PoolRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.autoconfigure.RefreshAutoConfiguration;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Rewrites a real file and has Spring Cloud reload it. */
@Timeout(120)
@ExtendWith(OutputCaptureExtension.class)
class PoolRefreshTest {
  @TempDir Path folder;
  private ConfigurableApplicationContext context;

  @ImportAutoConfiguration({
    RefreshAutoConfiguration.class,
    PoolAutoConfiguration.class,
    PoolRefreshAutoConfiguration.class
  })
  static class Application {
    @Bean
    PoolCustomizer cap() {
      return (name, builder) -> {
        if (name.equals("capped")) {
          builder.maxSize(4);
        }
      };
    }
  }

  @AfterEach
  void stop() {
    context.close();
  }

  @Test
  void changedAndRemovedKeysApply(CapturedOutput log) throws IOException {
    start("executors.orders: {core-size: 2, run-timeout: 1s}, schedulers.ticks.core-size: 1");

    refresh(
        "defaults.keep-alive: 5s, executors.orders: {core-size: 6}, schedulers.ticks.core-size: 2");

    assertThat(pool("orders").settings().runTimeout()).isNull();
    assertThat(pool("ticks").settings().coreSize()).isEqualTo(2);
    assertThat(log)
        .contains(
            "Pool 'orders' was tuned by a refresh: coreSize 2 -> 6, maxSize 2 -> 6, keepAlive 60s -> 5s, runTimeout 1s -> none.")
        .doesNotContain("need a restart");

    refresh("executors.orders: {core-size: 2, run-timeout: 1s}, schedulers.ticks.core-size: 1");
    assertThat(pool("orders").settings().coreSize()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "core-sise: 3, Did you mean pool.executors.capped.core-size?",
    "keep-alive: 60, unit is missing",
    "rejection-policy: nope, no bean named 'nope'",
    "core-size: 9, below core-size 9"
  })
  void oneBadChangeLeavesEveryPoolAsItWas(String bad, String cause, CapturedOutput log)
      throws IOException {
    start("executors: {orders.core-size: 2, capped.core-size: 2}");
    List<PoolSettings> before = List.of(pool("orders").settings(), pool("capped").settings());

    refresh("executors: {orders.core-size: 3, capped." + bad + "}");

    assertThat(List.of(pool("orders").settings(), pool("capped").settings())).isEqualTo(before);
    assertThat(log).contains("The refresh changed no pool", cause);

    refresh("executors: {orders.core-size: 3, capped.core-size: 1}");
    assertThat(pool("orders").settings().coreSize()).isEqualTo(3);
    assertThat(pool("capped").settings().maxSize()).as("the customizer's size").isEqualTo(4);
  }

  @Test
  void whatNeedsARestartIsNamedAndTheRestApplies(CapturedOutput log) throws IOException {
    start("executors: {orders.core-size: 2, old.core-size: 1}");

    refresh(
        "shutdown-timeout: 1s, executors: {orders: {core-size: 3, thread-name-prefix: x}, new.core-size: 1}");

    assertThat(pool("orders").settings().coreSize()).isEqualTo(3);
    assertThat(pool("orders").settings().threadNamePrefix()).isEqualTo("orders-");
    assertThat(log)
        .contains(
            "need a restart: pool.shutdown-timeout, pool.executors.orders.thread-name-prefix,"
                + " pool.executors.new (added), pool.executors.old (removed).");
  }

  @Test
  void aPoolWhosePropertiesAreTheSameKeepsWhatAnOperatorTuned() throws IOException {
    start("executors: {orders.core-size: 2, mail.core-size: 2}");
    pool("orders").reconfigure(live -> live.coreSize(7));

    refresh("executors: {orders.coreSize: 2, mail.core-size: 3}");

    assertThat(pool("orders").settings().coreSize()).isEqualTo(7);
    assertThat(pool("mail").settings().coreSize()).isEqualTo(3);
  }

  @Test
  void refreshingUnderLoadLosesNoTask() throws Exception {
    String orders =
        "executors.orders: {rejection-policy: block, core-size: %d, queue-capacity: %d}";
    start(orders.formatted(2, 100));
    ThreadPool pool = pool("orders");
    LongAdder ran = new LongAdder();
    AtomicBoolean done = new AtomicBoolean();
    try (ThreadPool callers = ThreadPool.builder("callers").build()) {
      Future<Long> first = callers.submit(() -> submitUntil(done, pool, ran));
      Future<Long> second = callers.submit(() -> submitUntil(done, pool, ran));
      try {
        for (int[] sizes : new int[][] {{8, 1000}, {1, 1}, {4, 0}, {16, 50_000}, {2, 10}}) {
          long soFar = ran.sum();
          await().atMost(Duration.ofSeconds(30)).until(() -> ran.sum() > soFar);
          refresh(orders.formatted(sizes[0], sizes[1]));
          assertThat(pool.settings().coreSize()).isEqualTo(sizes[0]);
          assertThat(pool.settings().queueCapacity()).isEqualTo(sizes[1]);
        }
      } finally {
        done.set(true);
      }
      long submitted = first.get() + second.get();
      pool.close();

      assertThat(ran.sum()).isEqualTo(submitted);
      assertThat(pool.stats().droppedCount()).isZero();
    }
  }

  private static long submitUntil(AtomicBoolean done, ThreadPool pool, LongAdder ran) {
    long submitted = 0;
    while (!done.get()) {
      pool.execute(ran::increment);
      submitted++;
    }
    return submitted;
  }

  private void start(String pool) throws IOException {
    context =
        new SpringApplicationBuilder(Application.class)
            .web(WebApplicationType.NONE)
            .bannerMode(Banner.Mode.OFF)
            .run("--spring.config.location=" + write(pool).toUri());
  }

  private void refresh(String pool) throws IOException {
    write(pool);
    context.getBean(ContextRefresher.class).refresh();
  }

  private Path write(String pool) throws IOException {
    return Files.writeString(folder.resolve("application.yml"), "pool: {" + pool + "}");
  }

  private ThreadPool pool(String name) {
    return context.getBean(PoolRegistry.class).pools().get(name);
  }
}
