package dev.pool.spring.comparison;

import static dev.pool.spring.comparison.App.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.ttl.TransmittableThreadLocal;
import com.alibaba.ttl.TtlRunnable;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.support.PeriodicTrigger;

/**
 * Alibaba's thread-local travels by a {@link TaskDecorator}, which must be called by the caller.
 */
class TransmittableThreadLocalTest {
  private static final TransmittableThreadLocal<String> TENANT = new TransmittableThreadLocal<>();

  @AfterEach
  void forgetTenant() {
    TENANT.remove();
  }

  @OnBothSides
  void taskSeesTheValueThatItsCallerHad(Side side) throws Exception {
    try (App app = start(side)) {
      for (Handover handover : Handover.values()) {
        TENANT.set(handover.name());
        CompletableFuture<String> seen = handover.observe(app, TENANT::get);
        TENANT.set("changed since");
        assertThat(seen.get()).isEqualTo(handover.name());
      }
    }
  }

  @OnBothSides
  void valueThatATaskSetsDoesNotReachTheNext(Side side) throws Exception {
    try (App app = start(side)) {
      for (Handover handover : Handover.values()) {
        assertThat(handover.observe(app, TransmittableThreadLocalTest::takeOver).get()).isNull();
        assertThat(handover.observe(app, TENANT::get).get()).as("%s", handover).isNull();
      }
    }
  }

  @OnBothSides
  void everyRunOfARepeatingTaskSeesTheValueOfWhoeverScheduledIt(Side side) throws Exception {
    List<String> periodic = new CopyOnWriteArrayList<>();
    List<String> triggered = new CopyOnWriteArrayList<>();
    Duration period = Duration.ofMillis(5);
    try (App app = start(side)) {
      TENANT.set("acme");
      app.scheduler("ticks").scheduleAtFixedRate(() -> periodic.add(takeOver()), period);
      app.scheduler("ticks")
          .schedule(() -> triggered.add(TENANT.get()), new PeriodicTrigger(period));
      eventually().until(() -> periodic.size() >= 3 && triggered.size() >= 3);
    }
    assertThat(periodic).containsOnly("acme");
    assertThat(triggered).containsOnly("acme");
  }

  @OnBothSides
  void tasksThatWaitAtCloseKeepTheirValues(Side side) throws Exception {
    Gate gate = new Gate();
    try (App app = start(side)) {
      app.executor("work").execute(gate::pass);
      Map<Handover, CompletableFuture<String>> seen = new EnumMap<>(Handover.class);
      for (Handover handover : Handover.values()) {
        TENANT.set(handover.name());
        seen.put(handover, handover.observe(app, TENANT::get));
      }
      app.closeWhileHeldAt(gate);
      seen.forEach((handover, value) -> assertThat(value).isCompletedWithValue(handover.name()));
    }
  }

  private static String takeOver() {
    String before = TENANT.get();
    TENANT.set("left by a task");
    return before;
  }

  private static App start(Side side) {
    return Handover.setup(side)
        .bean("transmit", TaskDecorator.class, TtlRunnable::get)
        .finishingWorkAtClose()
        .start();
  }
}
