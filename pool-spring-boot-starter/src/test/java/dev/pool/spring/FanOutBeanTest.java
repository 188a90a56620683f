package dev.pool.spring;

import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.PoolView;
import dev.pool.TaskGroup;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskRejectedException;

@Timeout(120)
class FanOutBeanTest {
  private final ApplicationContextRunner app =
      runner(
          "pool.executors.orders.core-size=1",
          "pool.executors.orders.queue-capacity=1",
          "pool.schedulers.ticks.core-size=1");

  @Test
  void beansAndTheirViewsFanOutInTheCallersContext() {
    app.run(
        context -> {
          PoolExecutor orders = context.getBean("orders", PoolExecutor.class);
          try (var unused = MDC.putCloseable("request", "r")) {
            for (PoolView view :
                List.of(orders, orders.forKey("key"), context.getBean("ticks", PoolView.class))) {
              assertThat(view.map(List.of(1, 2, 3, 4), item -> MDC.get("request") + item))
                  .containsExactly("r1", "r2", "r3", "r4");
              List<Integer> seen = new CopyOnWriteArrayList<>();
              view.forEach(List.of(1, 2, 3), 1, seen::add);
              assertThat(seen).containsExactly(1, 2, 3);
              try (TaskGroup group = view.group()) {
                Supplier<String> thread = group.fork(() -> threadName());
                group.join();
                assertThat(thread.get()).isIn("orders-1", "ticks-1");
              }
            }
          }
        });
  }

  @Test
  void refusalIsSpringsException() {
    app.run(
        context -> {
          PoolExecutor orders = context.getBean("orders", PoolExecutor.class);
          orders.shutdown();
          assertThatThrownBy(() -> orders.map(List.of(1), item -> item))
              .isInstanceOf(TaskRejectedException.class);
          assertThatThrownBy(() -> orders.forEach(List.of(1), item -> {}))
              .isInstanceOf(TaskRejectedException.class);
          try (TaskGroup group = orders.group();
              TaskGroup other = orders.group(2)) {
            assertThatThrownBy(() -> group.fork(() -> 1)).isInstanceOf(TaskRejectedException.class);
            assertThatThrownBy(() -> other.fork(() -> {}))
                .isInstanceOf(TaskRejectedException.class);
            assertThatThrownBy(group::join).isInstanceOf(TaskRejectedException.class);
          }
        });
  }
}
