package dev.pool.spring.test;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps.Gate;
import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolScheduler;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;

/** A slice test, each of whose tests leaves all that it can for the next. */
@JsonTest(
    properties = {
      "pool.executors.orders.core-size=2",
      "pool.schedulers.ticks.core-size=2",
      "pool.schedulers.limited.run-timeout=1h"
    })
@ContextConfiguration(classes = Billing.class)
@AutoConfigureTestPools
@DirtiesContext
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(120)
class CachedContextTest {
  @Autowired TestPools pools;
  @Autowired Billing billing;
  @Autowired Orders service;
  @Autowired PoolExecutor orders;
  @Autowired PoolScheduler ticks;

  private final List<TestPools> contexts = new ArrayList<>();

  @RepeatedTest(3)
  @Order(1)
  void findsThePoolsAsTheStartUpLeftThem() throws Exception {
    contexts.add(pools);
    assertThat(contexts).containsOnly(pools);
    assertThat(orders.stats().activeCount() + orders.stats().queueSize()).isZero();
    assertThat(orders.settings().queueCapacity()).isNotEqualTo(77);
    assertThat(ticks.getClock().instant()).isEqualTo(billing.start);
    billing.runs.clear();

    pools.advance(ofSeconds(45 * 60 + 30));

    assertThat(billing.timesOf("minutely")).hasSize(46).startsWith(ZERO, ofMinutes(1));
    assertThat(billing.timesOf("hourly")).containsExactly(ofMinutes(30));
    assertThat(billing.timesOf("once")).containsExactly(ofMinutes(5));
    assertThat(billing.timesOf("warm-up")).containsExactly(ofSeconds(90));
    assertThat(billing.timesOf("left over")).isEmpty();

    Runnable leftOver = () -> billing.note("left over");
    ticks.schedule(leftOver, 1, MINUTES);
    ticks.scheduleAtFixedRate(leftOver, ofMinutes(1));
    ticks.schedule(leftOver, new CronTrigger("0 * * * * *"));
    ticks.threadPool().schedule(leftOver, 1, MINUTES);
    service.run(() -> ticks.schedule(leftOver, 1, MINUTES));
    service.run(() -> ticks.schedule(leftOver, 1, MINUTES).isDone() ? null : List.of().get(0));
    service.future(() -> List.of().get(0));
    orders.reconfigure(settings -> settings.queueCapacity(77));
    ticks.setClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
    ticks.stop();
  }

  @RepeatedTest(2)
  @Order(2)
  void shutDownPoolCostsTheContext() throws Exception {
    assertThat(service.future(() -> "served").get()).isEqualTo("served");
    orders.shutdown();
  }

  @Test
  @Order(3)
  void leavesATaskThatNeverEnds() throws InterruptedException {
    Gate.occupy(orders);
    assertThat(orders.stats().activeCount()).isEqualTo(1);
  }

  @Test
  @Order(4)
  void doesNotMeetThatTask() {
    assertThat(orders.stats().activeCount()).isZero();
  }
}
