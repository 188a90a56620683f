package dev.pool.spring.internal.settings;

import static dev.pool.spring.internal.settings.Sources.problems;
import static dev.pool.spring.internal.settings.Sources.properties;
import static dev.pool.spring.internal.settings.Sources.read;
import static dev.pool.spring.internal.settings.Sources.settings;
import static dev.pool.spring.internal.settings.Sources.variable;
import static dev.pool.spring.internal.settings.Sources.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.PoolAutoConfiguration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.support.SpringFactoriesLoader;

@Timeout(60)
class MistakesTest {
  @ParameterizedTest
  @CsvSource({
    "pool.executors.orders.queue-capasity, pool.executors.orders.queue-capacity",
    "pool.executors.orders.max-pool-size, pool.executors.orders.max-size",
    "pool.executors.orders.maximum-pool-size, pool.executors.orders.max-size",
    "pool.executors.orders.core-pool-size, pool.executors.orders.core-size",
    "pool.executors.orders.keep-alive-seconds, pool.executors.orders.keep-alive",
    "pool.executors.orders.rejected-execution-handler, pool.executors.orders.rejection-policy",
    "pool.executors.orders.pool.core-size, pool.executors.orders.core-size",
    "pool.executors.orders.queue.capacity, pool.executors.orders.queue-capacity",
    "pool.executors.orders.shutdown.await-termination-period, pool.shutdown-timeout",
    "pool.executors.orders.primary, pool.primary",
    "pool.executors.core-size, pool.executors.<name>.core-size",
    "pool.executors.defaults.core-size, pool.defaults.core-size",
    "pool.executors.schedulers.ticks.core-size, pool.schedulers.ticks.core-size",
    "pool.executor.orders.core-size, pool.executors.orders.core-size",
    "pool.scheduler.ticks.core-size, pool.schedulers.ticks.core-size",
    "pool.default.core-size, pool.defaults.core-size",
    "pool.defaults.core-sise, pool.defaults.core-size",
    "pool.orders.core-size, pool.executors.orders.core-size",
    "pool.core-size, pool.defaults.core-size",
    "pool.primry, pool.primary",
    "pool.shutdown.timeout, pool.shutdown-timeout",
    "pools.executors.orders.core-size, pool.executors.orders.core-size",
    "spring.pool.executors.orders.core-size, pool.executors.orders.core-size"
  })
  void aWrongKeyIsNamedWithItsLineAndTheRightKey(String key, String meant) {
    assertThat(problems(properties("pool.executors.mail=", key + "=5")))
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.key()).isEqualTo(key);
              assertThat(problem.origin()).contains("application.properties", "- 2:");
              assertThat(problem.fix()).isEqualTo("Did you mean " + meant + "?");
            });
  }

  @ParameterizedTest
  @CsvSource({
    "POOL_EXECUTORS_ORDER_IO_QUEUE_CAPASITY, pool.executors.order-io.queue-capacity",
    "POOL_EXECUTORS_ORDER_IO_MAX_POOL_SIZE, pool.executors.order-io.max-size",
    "POOL_EXECUTOR_ORDERIO_CORESIZE, pool.executors.orderio",
    "POOL_ORDER_IO_CORE_SIZE, pool.executors.order-io.core-size",
    "POOL_DEFAULTS_KEEPALIV, pool.defaults.keep-alive",
    "POOL_EXECUTORS_ORDRE_IO_CORE_SIZE, but there is 'order-io'"
  })
  void aWrongVariableIsNamed(String name, String hint) {
    assertThat(problems(variable(name, "5"), yaml("pool.executors.order-io:")))
        .singleElement()
        .asString()
        .startsWith(name)
        .contains(hint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keep-alive: 60                                   | keep-alive         | unit is missing
          keep-alive: 1:30                                 | keep-alive         | unit is missing
          keep-alive: 60 seconds                           | keep-alive         | 30s
          keep-alive: 99999999999999999d                   | keep-alive         | too large
          core-size: 4.5                                   | core-size          | whole number
          core-size: 10.000                                | core-size          | whole number
          core-size: 99999999999                           | core-size          | too large. Use at most 2147483647
          core-size: -99999999999                          | core-size          | too small
          core-size: "${missing}"                          | core-size          | placeholder 'missing'
          core-size: -1                                    | core-size          | 0 or more
          core-size: 2, coreSize: 4                        | coreSize           | also set
          growth: eager, queue-capacity: -1, core-size: 1, max-size: 2 | growth | queue-first or threads-first
          prestart: maybe                                  | prestart           | true or false
          core-size: 4, maxSize: 2                         | maxSize            | below core-size 4
          core-size: 1, max-size: 2, queue-capacity: -1    | max-size           | could never start
          block-timeout: 1s                                | block-timeout      | cannot act
          thread-factory: mine, thread-name-prefix: x      | thread-name-prefix | cannot act
          rejection-policy: discard-oldest, queue-capacity: 0 | rejection-policy | no oldest task
          """)
  void aWrongValueIsNamedWithItsLineAndCause(String settings, String key, String cause) {
    assertThat(problems(yaml("pool.executors:\n  orders: {" + settings + "}")))
        .singleElement()
        .asString()
        .startsWith("pool.executors.orders." + key + " (")
        .contains("application.yml", "- 2:", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          executors: [{core-size: 2}]                   | not a list
          executors: orders                             | no value of its own
          executors: {orders: 4}                        | no value of its own
          executors.a: , schedulers.a:                  | both an executor and a scheduler
          schedulers.a.rejection-policy: discard        | abort or block
          shutdown-timeout: 20                          | unit is missing
          shutdown-timeout: -1s                         | negative
          """)
  void aWrongShapeIsExplained(String pool, String cause) {
    assertThat(problems(yaml("pool: {" + pool + " }"))).singleElement().asString().contains(cause);
  }

  @Test
  void aMistakeStopsTheStartEvenIfItHidesTheOnlyPool() {
    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(PoolAutoConfiguration.class))
        .withPropertyValues("pool.executor.orders.core-size=2")
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasMessageContaining("Did you mean pool.executors.orders.core-size?"));
  }

  @Test
  void aDefaultThatCannotActIsIgnored() {
    PoolConfiguration read =
        read(
            yaml(
                """
                pool.defaults: {block-timeout: 1s, thread-name-prefix: x, daemon: true, virtual-threads: true}
                pool.executors.a: {thread-factory: mine}
                """));

    assertThat(read.pools().get(0).daemon()).isNull();
    assertThat(read.pools().get(0).virtualThreads()).isNull();
  }

  @Test
  void aDefaultThatContradictsAPoolIsNamedWithThatPool() {
    assertThat(
            problems(properties("pool.defaults.max-size=2", "pool.executors.orders.core-size=4")))
        .singleElement()
        .asString()
        .startsWith("pool.defaults.max-size")
        .contains("- 1:", "pool 'orders'");
  }

  @Test
  void theFailureReportShowsAllMistakesInOneGo() {
    List<ConfigurationProblem> problems =
        problems(
            yaml(
                """
                pool.executors:
                  a: {queue-capasity: 5, keep-alive: 60, thread-priority: 11}
                  b: {max-size: 0}
                """));
    Exception failure = new IllegalStateException(new PoolConfigurationException(problems));

    String report =
        SpringFactoriesLoader.forDefaultResourceLocation()
            .load(FailureAnalyzer.class, (type, name, unusable) -> {})
            .stream()
            .filter(PoolConfigurationFailureAnalyzer.class::isInstance)
            .findFirst()
            .orElseThrow()
            .analyze(failure)
            .getDescription();

    assertThat(problems)
        .hasSize(4)
        .allSatisfy(
            each -> {
              assertThat(report).contains(each.key(), each.origin(), each.cause(), each.fix());
              assertThat(failure)
                  .hasMessageContainingAll(each.key(), each.origin(), each.cause(), each.fix());
            });
  }

  @Test
  void aProblemFoundElsewhereGetsItsOrigin() {
    PoolConfiguration read =
        read(properties("pool.executors.a.coreSize=1", "spring.task.execution.pool.coreSize=2"));

    assertThat(read.problem("pool.executors.a", "", "").origin()).contains("- 1:");
    assertThat(read.problem("spring.task.execution.pool.core-size", "", "").origin())
        .contains("- 2:");
    assertThat(read.problem("@Async(\"b\")", "", "").origin()).isNull();
  }
}
