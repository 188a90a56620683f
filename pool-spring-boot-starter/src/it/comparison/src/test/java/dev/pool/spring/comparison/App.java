package dev.pool.spring.comparison;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import org.awaitility.core.ConditionFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** A running application. It closes on another thread, so that a test can act in the meantime. */
final class App implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(45);

  private final ConfigurableApplicationContext context;
  private final FutureTask<Void> closing;

  App(ConfigurableApplicationContext context) {
    this.context = context;
    this.closing = new FutureTask<>(context::close, null);
  }

  static ConditionFactory eventually() {
    return await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10)).atMost(PATIENCE);
  }

  /** Returns the current thread's name without its number: the name of its executor. */
  static String executorName() {
    return Thread.currentThread().getName().replaceFirst("-\\d+$", "");
  }

  ConfigurableApplicationContext context() {
    return context;
  }

  <T> T get(Class<T> type) {
    return context.getBean(type);
  }

  AsyncTaskExecutor executor(String name) {
    return context.getBean(name, AsyncTaskExecutor.class);
  }

  TaskScheduler scheduler(String name) {
    return context.getBean(name, TaskScheduler.class);
  }

  ScheduledExecutorService scheduledExecutor(String name) {
    return scheduler(name) instanceof ThreadPoolTaskScheduler springs
        ? springs.getScheduledExecutor()
        : context.getBean(name, ScheduledExecutorService.class);
  }

  /** Closes the application while a task is at the gate, which opens once the close has to wait. */
  void closeWhileHeldAt(Gate gate) throws Exception {
    gate.awaitArrival();
    CountDownLatch begun = new CountDownLatch(1);
    context.addApplicationListener(
        (ApplicationListener<ContextClosedEvent>) event -> begun.countDown());
    Thread closer = startClosing();
    begun.await();
    eventually().until(() -> waitsOrHasEnded(closer));
    gate.open();
    close();
  }

  private static boolean waitsOrHasEnded(Thread thread) {
    return switch (thread.getState()) {
      case WAITING, TIMED_WAITING, TERMINATED -> true;
      case NEW, RUNNABLE, BLOCKED -> false;
    };
  }

  private Thread startClosing() {
    Thread closer = new Thread(closing, "closer");
    closer.setDaemon(true);
    closer.start();
    return closer;
  }

  @Override
  public void close() throws InterruptedException, ExecutionException, TimeoutException {
    startClosing(); // A FutureTask runs only once.
    closing.get(PATIENCE.toSeconds(), SECONDS);
  }
}
