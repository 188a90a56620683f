package dev.pool.spring.internal.settings;

import static dev.pool.spring.internal.settings.Sources.read;
import static dev.pool.spring.internal.settings.Sources.yaml;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.Rejection;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.support.GenericApplicationContext;

@Timeout(60)
class NamedBeansTest {
  private final GenericApplicationContext context = new GenericApplicationContext();
  private final CompletableFuture<Throwable> heard = new CompletableFuture<>();

  private void alarm(Thread thread, Throwable failure) {
    heard.complete(failure);
  }

  @Test
  void beansAreLookedUpOnlyWhenThePoolNeedsThem() throws Exception {
    PoolConfiguration configuration =
        read(
            yaml(
                "pool.executors.a: {core-size: 1, queue-capacity: 0, thread-factory: threads, rejection-policy: here, uncaught-exception-handler: alarm}"));
    try (context;
        ThreadPool pool = configuration.pools().get(0).builder(context).build()) {
      context.registerBean(
          "threads", ThreadFactory.class, () -> worker -> new Thread(worker, "mine"));
      context.registerBean("here", RejectionPolicy.class, () -> Rejection::runHere);
      context.registerBean("alarm", UncaughtExceptionHandler.class, () -> this::alarm);
      context.refresh();
      CompletableFuture<Void> release = new CompletableFuture<>();

      pool.execute(
          () -> {
            release.join();
            throw new IllegalStateException(Thread.currentThread().getName());
          });
      Thread overflow = pool.submit(Thread::currentThread).get();
      release.complete(null);

      assertThat(overflow).isSameAs(Thread.currentThread());
      assertThat(heard.get(30, SECONDS)).hasMessage("mine");
      assertThat(pool.settings().rejectionPolicy()).hasToString("here");
    }
  }

  @Test
  void aFailureAfterTheContextClosedStillReachesTheHandler() throws Exception {
    PoolConfiguration configuration =
        read(yaml("pool.executors.a.uncaught-exception-handler: alarm"));
    context.registerBean("alarm", UncaughtExceptionHandler.class, () -> this::alarm);
    context.refresh();
    try (ThreadPool pool = configuration.pools().get(0).builder(context).build()) {
      configuration.resolveBeans(context);
      context.close();

      pool.execute(
          () -> {
            throw new IllegalStateException("late");
          });

      assertThat(heard.get(30, SECONDS)).hasMessage("late");
    }
  }

  @Test
  void aMissingOrWrongBeanIsNamedWithWhatExists() {
    PoolConfiguration configuration =
        read(
            yaml(
                "pool.executors.a: {uncaught-exception-handler: alarn, rejection-policy: caller-run, thread-factory: alarm}"));
    try (context) {
      context.registerBean("alarm", UncaughtExceptionHandler.class, () -> this::alarm);
      context.refresh();

      assertThatThrownBy(() -> configuration.resolveBeans(context))
          .hasMessageContainingAll(
              "pool.executors.a.uncaught-exception-handler (",
              "application.yml",
              "no bean named 'alarn'",
              "[alarm]",
              "no bean named 'caller-run'. Use abort, caller-runs,",
              "'alarm' is no ThreadFactory");
    }
  }
}
