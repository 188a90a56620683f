package dev.pool.spring.internal.settings;

import static dev.pool.spring.internal.settings.Sources.properties;
import static dev.pool.spring.internal.settings.Sources.read;
import static dev.pool.spring.internal.settings.Sources.settings;
import static dev.pool.spring.internal.settings.Sources.variable;
import static dev.pool.spring.internal.settings.Sources.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.FrameworkAccess;
import dev.pool.Growth;
import dev.pool.PoolSettings;
import dev.pool.QueueOrder;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.mock.env.MockEnvironment;

@Timeout(60)
class SpellingsTest {
  private static final String ORDERS = "pool.executors.orders.";

  @Test
  void everySettingReachesTheBuilder() {
    PoolSettings read =
        settings(
            yaml(
                """
                pool.executors.orders:
                  block-timeout: 4s
                  core-size: 2
                  max-size: 3
                  queue-capacity: 7
                  growth: threads-first
                  keep-alive: 1s
                  allow-core-thread-timeout: true
                  prestart: true
                  rejection-policy: block
                  thread-name-prefix: o-
                  daemon: true
                  thread-priority: 6
                  virtual-threads: false
                  queue-order: priority
                  queue-timeout: 2s
                  run-timeout: 3s
                  stall-after: 5s
                """));

    assertThat(read)
        .isEqualTo(
            FrameworkAccess.check(
                ThreadPool.builder("orders")
                    .coreSize(2)
                    .maxSize(3)
                    .queueCapacity(7)
                    .growth(Growth.THREADS_FIRST)
                    .keepAlive(Duration.ofSeconds(1))
                    .allowCoreThreadTimeout(true)
                    .prestart(true)
                    .rejectionPolicy(RejectionPolicy.block(Duration.ofSeconds(4)))
                    .threadNamePrefix("o-")
                    .daemon(true)
                    .threadPriority(6)
                    .queueOrder(QueueOrder.PRIORITY)
                    .queueTimeout(Duration.ofSeconds(2))
                    .runTimeout(Duration.ofSeconds(3))
                    .stallAfter(Duration.ofSeconds(5)),
                false));
  }

  @ParameterizedTest
  @CsvSource({
    "coreSize=3, core-size=3",
    "core_size=3, core-size=3",
    "CORE-SIZE=3, core-size=3",
    "'core-size = 3  ', core-size=3",
    "core-size=${size:3}, core-size=3",
    "rejection-policy=CALLER_RUNS, rejection-policy=caller-runs",
    "rejection-policy=callerRuns, rejection-policy=caller-runs",
    "'rejection-policy=discard ', rejection-policy=discard",
    "growth=threadsFirst, growth=threads-first",
    "keep-alive=2m, keep-alive=120s",
    "keep-alive=PT2M, keep-alive=120s",
    "keep-alive=0, keep-alive=0s",
    "prestart=ON, prestart=true"
  })
  void aSpellingMeansTheSameAsTheCleanForm(String typed, String clean) {
    assertThat(settings(properties(ORDERS + typed)))
        .isEqualTo(settings(properties(ORDERS + clean)))
        .isNotEqualTo(FrameworkAccess.check(ThreadPool.builder("orders"), false));
  }

  @Test
  void filesSavedOnWindowsAreReadWhole() {
    assertThat(
            settings(yaml("\uFEFFpool:\r\n  executors:\r\n    a:\r\n      core-size: 3\r\n"))
                .coreSize())
        .isEqualTo(3);
    assertThat(settings(properties("\uFEFF" + ORDERS + "core-size=3\r\n")).coreSize()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders:", "orders: ~", "orders: {core-size: }"})
  void anEntryWithoutSettingsIsAPoolWithTheDefaults(String entry) {
    assertThat(settings(yaml("pool.executors:\n  " + entry)))
        .isEqualTo(FrameworkAccess.check(ThreadPool.builder("orders"), false));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POOL_EXECUTORS_ORDERIO_CORESIZE",
        "POOL_EXECUTORS_ORDER_IO_CORE_SIZE",
        "POOL_EXECUTORS_ORDERIO_CORE_SIZE",
        "pool.executors.orderIo.core-size"
      })
  void aVariableOverridesThePoolOfAFile(String name) {
    PoolSettings settings =
        settings(variable(name, "3"), yaml("pool.executors.order-io: {core-size: 1, max-size: 9}"));

    assertThat(settings.coreSize()).isEqualTo(3);
    assertThat(settings.maxSize()).isEqualTo(9);
    assertThat(settings.threadNamePrefix()).isEqualTo("order-io-");
  }

  @Test
  void anEmptyMapIsAPoolInTheActiveDocumentsOnly(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("application.yml"),
            """
            pool.executors:
              orders: {}
            ---
            spring.config.activate.on-profile: night
            pool.executors: {batch: {}}
            ---
            pool: {defaults: {}, schedulers: {ticks: { }}}
            """);
    MockEnvironment environment =
        new MockEnvironment().withProperty("spring.config.location", file.toUri().toString());
    ConfigDataEnvironmentPostProcessor.applyTo(environment);

    assertThat(PoolConfiguration.read(environment).pools())
        .extracting(PoolDefinition::name)
        .containsExactlyInAnyOrder("orders", "ticks");
  }

  @Test
  void aVariableAloneMakesAPool() {
    assertThat(
            read(variable("POOL_EXECUTORS_SHARD_2_CORE_SIZE", "3"), yaml("pool.executors.shard-1:"))
                .pools())
        .extracting(PoolDefinition::name)
        .containsExactlyInAnyOrder("shard-1", "shard-2");
  }

  @ParameterizedTest
  @CsvSource({
    ".orderIo, orderIo",
    ".order_io, order_io",
    "[order.io], order.io",
    ".büro, büro",
    ".订单, 订单"
  })
  void aPoolKeepsItsNameAsWritten(String typed, String name) {
    assertThat(read(yaml("\"pool.executors" + typed + ".core-size\": 1")).pools())
        .extracting(PoolDefinition::name)
        .containsExactly(name);
  }

  @Test
  void aPoolsOwnSettingBeatsTheDefaultsFromAnySource() {
    PoolSettings settings =
        settings(
            variable("POOL_DEFAULTS_CORE_SIZE", "5"),
            yaml(
                """
                pool.defaults: {queue-capacity: 7, run-timeout: 1s, keep-alive: 9s}
                pool.executors.a: {core-size: 2, run-timeout: none, keep-alive: "${unset:}"}
                """));

    assertThat(settings.coreSize()).isEqualTo(2);
    assertThat(settings.queueCapacity()).isEqualTo(7);
    assertThat(settings.runTimeout()).isNull();
    assertThat(settings.keepAlive()).hasSeconds(9);
  }

  @Test
  void aSchedulerTakesOnlyThreadSettingsFromTheDefaults() {
    assertThat(
            settings(
                yaml(
                    """
                    pool.defaults: {queue-capacity: 7, rejection-policy: discard, thread-priority: 3}
                    pool.schedulers.ticks:
                    """)))
        .isEqualTo(FrameworkAccess.check(ThreadPool.builder("ticks").threadPriority(3), true));
  }

  @Test
  void theApplicationsSettingsAreRead() {
    PoolConfiguration read =
        read(
            variable("POOL_SHUTDOWN_TIMEOUT", "3s"),
            yaml("pool: {primary: orderIo, enableAsync: no, executors.order-io.context: ALL}"));

    assertThat(read.shutdownTimeout()).hasSeconds(3);
    assertThat(read.primary()).isEqualTo("order-io");
    assertThat(read.enableAsync()).isFalse();
    assertThat(read.pools().get(0).context()).isEqualTo(ContextMode.ALL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POOL_SIZE",
        "POOL_MAX_SIZE",
        "POOL_DB_MAX_SIZE",
        "POOL_SERVICE_HOST",
        "POOL_PRIMARY_HOST",
        "POOL_SCHEDULER_HOST",
        "pool.size",
        "pool.default.size",
        "pool.db.url",
        "spring.task.execution.pool.core-size"
      })
  void somebodyElsesKeyIsIgnored(String key) {
    assertThat(settings(variable(key, "5"), yaml("pool.executors.a:")))
        .isEqualTo(FrameworkAccess.check(ThreadPool.builder("a"), false));
  }
}
