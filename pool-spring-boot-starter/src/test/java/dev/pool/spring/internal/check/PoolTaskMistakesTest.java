package dev.pool.spring.internal.check;

import static dev.pool.spring.Apps.failureOf;
import static dev.pool.spring.Apps.runner;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.PoolTask;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.annotation.Async;

@Timeout(120)
class PoolTaskMistakesTest {
  private static final String ORDERS = "pool.executors.orders.core-size=1";

  static class Mistaken {
    @Async("orders")
    @PoolTask(key = "#ordre.id")
    public void misspelt(Object order, int count) {}

    @Async("orders")
    @PoolTask(key = "#p1")
    public void beyond(Object order) {}

    @Async("orders")
    @PoolTask(key = "order.id")
    public void noHash(Object order) {}

    @Async("orders")
    @PoolTask(key = "#{order.id}")
    public void template(Object order) {}

    @Async("orders")
    @PoolTask(priority = "1")
    public void onFifo() {}

    @PoolTask(key = "1")
    public void notAsync() {}

    @Async
    @PoolTask(key = "1")
    public void bare() {}

    @Async("applicationTaskExecutor")
    @PoolTask(key = "1")
    public void onSprings() {}

    @Async("orders")
    @PoolTask(key = "1")
    public String returnsText() {
      return "";
    }
  }

  @PoolTask(key = "1")
  static class NothingAsync {
    public void run() {}
  }

  static class Timed {
    @Async("orders")
    @PoolTask(timeout = "${limit}")
    public void run() {}
  }

  @Test
  void allMistakesAreNamedAtOnceWithTheirFixes() {
    List<List<String>> expected =
        List.of(
            List.of("Mistaken.misspelt", "no argument #ordre", "Use #order or #count."),
            List.of("Mistaken.beyond", "no argument #p1"),
            List.of("Mistaken.noHash", "'order' is unknown", "Use #order."),
            List.of("Mistaken.template", "without #{ }"),
            List.of("Mistaken.onFifo", "queue-order is fifo", "Set it to priority"),
            List.of("Mistaken.notAsync", "not @Async", "Add @Async"),
            List.of("Mistaken.bare", "no pool", "pool.primary"),
            List.of("Mistaken.onSprings", "'applicationTaskExecutor', which is no pool"),
            List.of("Mistaken.returnsText", "returns String"),
            List.of("on NothingAsync", "no @Async method"));
    runner(ORDERS)
        .withUserConfiguration(Mistaken.class, NothingAsync.class)
        .run(
            context -> {
              List<String> lines = failureOf(context).lines().skip(1).toList();
              assertThat(lines).hasSameSizeAs(expected);
              for (List<String> parts : expected) {
                assertThat(lines).anySatisfy(line -> assertThat(line).contains(parts));
              }
            });
  }

  @ParameterizedTest
  @CsvSource({
    "limit=2, Write 2s",
    "limit=soon, such as 500ms",
    "limit=0s, above zero",
    "limit=-1s, above zero",
    "other=1s, limit"
  })
  void badDurationFailsTheStart(String property, String fix) {
    runner(ORDERS, property)
        .withBean(Timed.class)
        .run(context -> assertThat(failureOf(context)).contains("Timed.run", fix));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2s", "2S", "PT2S", "none", ""})
  void timeoutIsReadAsASettingIs(String text) {
    runner(ORDERS, "limit=" + text)
        .withBean(Timed.class)
        .run(context -> assertThat(context).hasNotFailed());
  }

  @Test
  void annotationIsNotIgnoredWithoutPoolsOrWithAsyncOff() {
    runner("limit=1s")
        .withBean(Timed.class)
        .run(context -> assertThat(failureOf(context)).contains("No pool is configured"));
    runner(ORDERS, "limit=1s", "pool.enable-async=false")
        .withBean(Timed.class)
        .run(context -> assertThat(failureOf(context)).contains("Add @EnableAsync"));
  }

  @Test
  void lazyBeanIsCheckedToo() {
    runner(ORDERS, "limit=2")
        .withBean(Timed.class, Timed::new, definition -> definition.setLazyInit(true))
        .run(context -> assertThat(failureOf(context)).contains("Timed.run"));
  }
}
