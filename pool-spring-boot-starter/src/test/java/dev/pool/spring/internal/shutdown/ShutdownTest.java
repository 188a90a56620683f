package dev.pool.spring.internal.shutdown;

import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static dev.pool.spring.Apps.threadOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.Apps;
import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Bare;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolScheduler;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.support.PeriodicTrigger;

@Timeout(120)
class ShutdownTest {
  private final ApplicationContextRunner app =
      runner(
              "pool.shutdown-timeout=1h",
              "pool.executors.orders.core-size=1",
              "pool.executors.mail.core-size=1",
              "pool.schedulers.ticks.core-size=1")
          .withBean(Orders.class);

  /** Closes the context on another thread and returns when that waits for the pools. */
  static Future<?> startClosing(ConfigurableApplicationContext context) {
    PoolLifecycle lifecycle = context.getBean(PoolLifecycle.class);
    Future<?> closed = CompletableFuture.runAsync(context::close, new SimpleAsyncTaskExecutor());
    await().atMost(60, SECONDS).until(() -> !lifecycle.isRunning());
    return closed;
  }

  static class Resource implements AutoCloseable {
    volatile boolean open = true;

    @Override
    public void close() {
      open = false;
    }
  }

  @Test
  void queuedTasksFinishBeforeAnyBeanIsDestroyed() {
    app.withBean(Resource.class)
        .run(
            context -> {
              Resource resource = context.getBean(Resource.class);
              PoolExecutor pool = context.getBean("orders", PoolExecutor.class);
              List<CompletableFuture<Boolean>> sawOpen = new ArrayList<>();
              Future<?> closed;
              try (Gate unused = Gate.occupy(pool)) {
                for (int i = 0; i < 10; i++) {
                  sawOpen.add(context.getBean(Orders.class).completable(() -> resource.open));
                }
                closed = startClosing(context);
              }
              closed.get();
              assertThat(sawOpen).allSatisfy(task -> assertThat(task).isCompletedWithValue(true));
              assertThat(pool.isTerminated()).isTrue();
              assertThatThrownBy(() -> pool.execute(() -> {}))
                  .isInstanceOf(TaskRejectedException.class);
            });
  }

  @Test
  void taskThatClosesTheContextNeitherWaitsForItselfNorIsInterrupted() {
    app.run(
        context -> {
          PoolExecutor pool = context.getBean("orders", PoolExecutor.class);
          Future<Boolean> interrupted =
              pool.submit(
                  () -> {
                    context.close();
                    return Thread.currentThread().isInterrupted();
                  });
          assertThat(interrupted.get(60, SECONDS)).isFalse();
          assertThat(pool.awaitTermination(60, SECONDS)).isTrue();
        });
  }

  @Test
  void tasksHandWorkBackAndForthBetweenPoolsWhileDraining() {
    app.run(
        context -> {
          PoolExecutor orders = context.getBean("orders", PoolExecutor.class);
          PoolExecutor mail = context.getBean("mail", PoolExecutor.class);
          CompletableFuture<Void> chain;
          Future<?> closed;
          try (Gate unused = Gate.occupy(orders)) {
            chain = CompletableFuture.runAsync(() -> {}, orders);
            for (int i = 0; i < 200; i++) {
              chain = chain.thenRunAsync(() -> {}, mail).thenRunAsync(() -> {}, orders);
            }
            closed = startClosing(context);
          }
          closed.get();
          assertThat(chain).isCompleted();
          // Had the pools closed early, the rest would have run on the callers.
          assertThat(mail.stats().completedCount()).isEqualTo(200);
        });
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void atTheDeadlineEveryFutureEndsAndEachLatePoolIsLoggedOnce(CapturedOutput output) {
    app.withPropertyValues("pool.shutdown-timeout=50ms")
        .run(
            context -> {
              PoolExecutor pool = context.getBean("orders", PoolExecutor.class);
              Orders orders = context.getBean(Orders.class);
              Gate stuck = Gate.occupy(pool);
              List<Future<?>> waiting =
                  List.of(
                      orders.future(() -> 1),
                      orders.completable(() -> 2),
                      new TaskExecutorAdapter(pool).submit(() -> 3));
              context.close();
              assertThat(waiting).allMatch(Future::isCancelled);
              assertThat(stuck.interrupted.await(60, SECONDS)).isTrue();
              assertThat(output.getAll().lines().filter(line -> line.contains("shutdown-timeout")))
                  .singleElement()
                  .asString()
                  .contains("Pool 'orders'", "dropped 3", "interrupted 1");
            });
  }

  @Test
  void futureOfATaskThatIgnoresItsInterruptEndsAtTheDeadlineToo() {
    app.withPropertyValues("pool.shutdown-timeout=0s")
        .run(
            context -> {
              Semaphore started = new Semaphore(0);
              Semaphore release = new Semaphore(0);
              Future<?> deaf =
                  context
                      .getBean(Orders.class)
                      .completable(
                          () -> {
                            started.release();
                            release.acquireUninterruptibly();
                            return null;
                          });
              started.acquire();
              context.close();
              boolean ended = deaf.isDone();
              release.release();
              assertThat(ended).isTrue();
            });
  }

  @Test
  void farTimersAndSchedulesDoNotHoldUpTheClose() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean(PoolScheduler.class);
          List<Future<?>> timers =
              List.of(
                  ticks.schedule(() -> {}, 2, HOURS),
                  ticks.schedule(() -> {}, history -> Instant.now().plusSeconds(1800)),
                  ticks.schedule(() -> {}, history -> Instant.now()),
                  ticks.scheduleAtFixedRate(() -> {}, Duration.ofMillis(1)));
          context.close();
          assertThat(timers).allMatch(Future::isCancelled);
          assertThat(ticks.isTerminated()).isTrue();
        });
  }

  @Test
  void repeatingTasksRestWhileStoppedAndEverythingWorksAfterStart() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean(PoolScheduler.class);
          AtomicInteger runs = new AtomicInteger();
          ticks.scheduleWithFixedDelay(runs::incrementAndGet, Duration.ofMillis(10));
          ticks.schedule(runs::incrementAndGet, new PeriodicTrigger(Duration.ofMillis(10)));
          Future<String> before = context.getBean(Orders.class).future(Apps::threadName);

          context.stop();
          assertThat(before).isDone();
          int runsAtStop = runs.get();
          long turnsAtStop = ticks.stats().completedCount();
          await().atMost(60, SECONDS).until(() -> ticks.stats().completedCount() > turnsAtStop + 4);
          assertThat(runs).hasValue(runsAtStop);

          context.start();
          await().atMost(60, SECONDS).until(() -> runs.get() > runsAtStop + 4);
          assertThat(context.getBean(Orders.class).future(Apps::threadName).get())
              .isEqualTo("orders-1");
        });
  }

  @Test
  void contextThatWasStoppedStillDrainsBeforeDestroyingBeans() {
    app.run(
        context -> {
          PoolExecutor pool = context.getBean("orders", PoolExecutor.class);
          AtomicBoolean terminatedFirst = new AtomicBoolean();
          ((DefaultSingletonBeanRegistry) context.getBeanFactory())
              .registerDisposableBean(
                  "first to go", () -> terminatedFirst.set(pool.isTerminated()));
          context.stop();
          context.close();
          assertThat(terminatedFirst).isTrue();
        });
  }

  record Farewell(Orders orders, Bare bare, List<String> threads) implements DisposableBean {
    @Autowired
    Farewell(Orders orders, Bare bare) {
      this(orders, bare, new ArrayList<>());
    }

    @Override
    public void destroy() throws Exception {
      orders.run(() -> threads.add(threadName()));
      threads.add(orders.completable(Apps::threadName).getNow("not yet"));
      threads.add(bare.thread().getNow("not yet"));
      orders.run(
          () -> {
            throw new IOException("late failure");
          });
    }
  }

  @Test
  void asyncCallsFromADestroyMethodRunOnTheCaller() {
    app.withPropertyValues("pool.primary=mail", "pool.defaults.uncaught-exception-handler=alarm")
        .withBean("alarm", Alarm.class)
        .withUserConfiguration(Bare.class, Farewell.class)
        .run(
            context -> {
              List<String> threads = context.getBean(Farewell.class).threads();
              Alarm alarm = context.getBean(Alarm.class);
              context.close();
              assertThat(threads).hasSize(3).containsOnly(threadName());
              assertThat(alarm.heard)
                  .singleElement()
                  .satisfies(heard -> assertThat(heard.failure()).hasMessage("late failure"));
            });
  }

  record FailsAfterUsingThePool(PoolExecutor orders, AtomicReference<PoolExecutor> used)
      implements InitializingBean {
    @Override
    public void afterPropertiesSet() {
      used.set(orders);
      throw new IllegalStateException("failed on " + threadOf(orders));
    }
  }

  @Test
  void failedStartUpTerminatesThePoolsItUsed() {
    AtomicReference<PoolExecutor> used = new AtomicReference<>();
    app.withBean(AtomicReference.class, () -> used)
        .withBean(FailsAfterUsingThePool.class)
        .run(
            context -> {
              assertThat(context).getFailure().hasRootCauseMessage("failed on orders-1");
              assertThat(used.get().isTerminated()).isTrue();
            });
  }
}
