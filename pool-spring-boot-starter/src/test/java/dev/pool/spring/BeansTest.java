package dev.pool.spring;

import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static dev.pool.spring.Apps.threadOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.PoolView;
import dev.pool.Rejection;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Bare;
import dev.pool.spring.Apps.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

@Timeout(120)
class BeansTest {
  private final ApplicationContextRunner app =
      runner("pool.executors.orders.core-size=2", "pool.executors.order-io.core-size=1");

  record Injected(
      @Qualifier("orders") Executor qualified,
      Executor orders,
      ExecutorService orderIo,
      Executor unnamed,
      Map<String, Executor> all) {}

  @Test
  void poolsAreInjectedByQualifierByParameterNameAndAsAMap() {
    app.withBean(Injected.class)
        .run(
            context -> {
              Injected injected = context.getBean(Injected.class);
              assertThat(threadOf(injected.qualified())).isEqualTo("orders-1");
              assertThat(injected.orders()).isSameAs(injected.qualified());
              assertThat(threadOf(injected.orderIo())).isEqualTo("order-io-1");
              assertThat(injected.all())
                  .containsKeys("orders", "order-io", "applicationTaskExecutor");
              assertThat(threadOf(injected.unnamed())).startsWith("task-");
            });
  }

  @Test
  void primaryServesBareAsyncAndAnUnnamedExecutorButNoNamedOne() {
    app.withPropertyValues("pool.primary=orders")
        .withUserConfiguration(Injected.class, Bare.class)
        .run(
            context -> {
              Injected injected = context.getBean(Injected.class);
              assertThat(context.getBean(Bare.class).thread().join()).startsWith("orders-");
              assertThat(threadOf(injected.unnamed())).startsWith("orders-");
              assertThat(threadOf(injected.orderIo())).startsWith("order-io-");
              assertThat(context.getBean("applicationTaskExecutor")).isSameAs(injected.orders());
              assertThat(context).doesNotHaveBean(ThreadPoolTaskExecutor.class);
            });
  }

  @Test
  void withoutPoolsNothingChanges() {
    runner("pool.size=5")
        .withBean(Bare.class)
        .run(
            context -> {
              assertThat(context).doesNotHaveBean(PoolRegistry.class);
              assertThat(context.getBeanNamesForType(Executor.class))
                  .containsExactly("applicationTaskExecutor");
              assertThat(context.getBean(Bare.class).thread().join()).isEqualTo(threadName());
            });
  }

  @Test
  void dashedNameGetsNoAliasThatAnotherBeanHas() {
    app.withBean("orderIo", String.class, () -> "mine")
        .run(context -> assertThat(context.getBean("orderIo")).isEqualTo("mine"));
  }

  @Test
  void customizerOverridesTheSettingsOfThePoolItPicks() {
    app.withBean(
            PoolCustomizer.class,
            () ->
                (name, builder) -> {
                  if (name.equals("orders")) {
                    builder.coreSize(5);
                  }
                })
        .run(
            context -> {
              Map<String, ThreadPool> pools = context.getBean(PoolRegistry.class).pools();
              assertThat(pools.get("orders").settings().coreSize()).isEqualTo(5);
              assertThat(pools.get("order-io").settings().coreSize()).isEqualTo(1);
            });
  }

  @Test
  void customizerMaySetAThreadFactory() {
    app.withBean(
            PoolCustomizer.class,
            () -> (name, builder) -> builder.threadFactory(new CustomizableThreadFactory("mine-")))
        .run(
            context ->
                assertThat(threadOf(context.getBean("orders", Executor.class)))
                    .isEqualTo("mine-1"));
  }

  @Test
  void workersAreDaemonsUnlessTheSettingsSayOtherwise() {
    app.withPropertyValues("pool.executors.orders.daemon=false")
        .run(
            context -> {
              Callable<Boolean> isDaemon = () -> Thread.currentThread().isDaemon();
              assertThat(context.getBean("orders", PoolExecutor.class).submit(isDaemon).get())
                  .isFalse();
              assertThat(context.getBean("order-io", PoolExecutor.class).submit(isDaemon).get())
                  .isTrue();
            });
  }

  record Service(Executor orders) {}

  @Configuration(proxyBeanMethods = false)
  static class HooksThatNeedThePool {
    @Bean
    Alarm alarm(Service service) {
      return new Alarm();
    }

    @Bean
    RejectionPolicy policy(Service service) {
      return Rejection::runHere;
    }

    @Bean
    ThreadFactory threads(Service service) {
      return new CustomizableThreadFactory("made-");
    }

    @Bean
    TaskDecorator decorator(Service service) {
      return task -> task;
    }

    @Bean
    PoolCustomizer customizer(Service service) {
      return (name, builder) -> builder.prestart(true);
    }
  }

  @Test
  void hookBeansMayDependOnAServiceThatUsesThePool() {
    app.withPropertyValues(
            "pool.executors.orders.uncaught-exception-handler=alarm",
            "pool.executors.orders.rejection-policy=policy",
            "pool.executors.orders.thread-factory=threads")
        .withUserConfiguration(Service.class, HooksThatNeedThePool.class)
        .run(
            context -> {
              context
                  .getBean(Service.class)
                  .orders()
                  .execute(
                      () -> {
                        throw new IllegalStateException();
                      });
              assertThat(context.getBean(Alarm.class).heard.take().thread()).startsWith("made-");
            });
  }

  @Test
  void everyWayInRefusesWithSpringsException() {
    runner("pool.executors.orders.core-size=1", "pool.executors.orders.queue-capacity=0")
        .run(
            context -> {
              PoolExecutor pool = context.getBean(PoolExecutor.class);
              List<Callable<String>> one = List.of(() -> "x");
              List<ThrowingCallable> ways =
                  List.of(
                      () -> pool.execute(() -> {}),
                      () -> pool.submit(() -> {}),
                      () -> pool.submit(() -> 1),
                      () -> pool.submitCompletable(() -> {}),
                      () -> pool.invokeAll(one),
                      () -> pool.invokeAll(one, 1, HOURS),
                      () -> pool.invokeAny(one),
                      () -> pool.invokeAny(one, 1, HOURS),
                      () -> pool.forKey("k").execute(() -> {}),
                      () -> pool.forKey("k").submit(() -> {}),
                      () -> pool.forKey("k").submit(() -> 1),
                      () -> pool.forKey("k").submitCompletable(() -> 1));
              try (Gate unused = Gate.occupy(pool)) {
                for (var way : ways) {
                  assertThatThrownBy(way)
                      .isInstanceOf(TaskRejectedException.class)
                      .hasMessageContaining("Pool 'orders'");
                }
              }
            });
  }

  @Test
  void keysKeepTheirOrderThroughTheBean() {
    app.run(
        context -> {
          PoolView key = context.getBean("orders", PoolExecutor.class).forKey("customer");
          List<Integer> seen = new ArrayList<>();
          IntStream.range(0, 500).forEach(i -> key.execute(() -> seen.add(i)));
          key.submit(() -> {}).get();
          assertThat(seen).hasSize(500).isSorted();
        });
  }

  @Test
  void prioritiesWorkThroughTheBean() {
    runner("pool.executors.orders.core-size=1", "pool.executors.orders.queue-order=priority")
        .run(
            context -> {
              PoolExecutor pool = context.getBean(PoolExecutor.class);
              List<String> seen = new CopyOnWriteArrayList<>();
              Future<?> last;
              try (Gate unused = Gate.occupy(pool)) {
                last = pool.submit(() -> seen.add("plain"));
                pool.withPriority(1).execute(() -> seen.add("high"));
                pool.forKey("k").withPriority(9).execute(() -> seen.add("highest"));
              }
              last.get();
              assertThat(seen).containsExactly("highest", "high", "plain");
            });
  }

  @Test
  void beanIsReconfiguredLive() {
    app.run(
        context -> {
          PoolExecutor pool = context.getBean("order-io", PoolExecutor.class);
          try (Gate unused = Gate.occupy(pool)) {
            Future<String> waiting = pool.submit(Apps::threadName);
            pool.reconfigure(settings -> settings.coreSize(2));
            assertThat(waiting.get()).isEqualTo("order-io-2");
            assertThat(pool.stats().poolSize()).isEqualTo(2);
          }
        });
  }
}
