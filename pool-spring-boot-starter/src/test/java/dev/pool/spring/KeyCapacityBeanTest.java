package dev.pool.spring;

import static dev.pool.spring.Apps.runner;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.spring.Apps.Gate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.core.task.TaskRejectedException;

@Timeout(120)
class KeyCapacityBeanTest {
  @Test
  void settingRefusesAFullKeyAlone() {
    runner("pool.executors.orders.core-size=2", "pool.executors.orders.queue-capacity-per-key=1")
        .run(
            context -> {
              PoolExecutor orders = context.getBean("orders", PoolExecutor.class);
              try (Gate gate = new Gate()) {
                orders.forKey("flood").execute(gate::call);
                gate.entered.await();
                orders.forKey("flood").execute(() -> {});
                assertThatThrownBy(() -> orders.forKey("flood").execute(() -> {}))
                    .isInstanceOf(TaskRejectedException.class)
                    .hasMessageContaining("queue-capacity-per-key (1 of 1)");
                assertThat(orders.forKey("other").submit(() -> "ran").get()).isEqualTo("ran");
              }
            });
  }
}
