package dev.pool.spring.internal.context;

import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import brave.Tracing;
import brave.context.slf4j.MDCScopeDecorator;
import brave.propagation.ThreadLocalCurrentTraceContext;
import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolExecutor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.TaskDecorator;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

@Timeout(120)
class ContextTest {
  private static final Callable<String> REQUEST = () -> MDC.get("request");
  private static final Callable<Authentication> USER =
      () -> SecurityContextHolder.getContext().getAuthentication();

  private final ApplicationContextRunner app =
      runner("pool.executors.orders.core-size=1", "pool.defaults.uncaught-exception-handler=alarm")
          .withBean("alarm", Alarm.class)
          .withBean(Orders.class);

  @AfterEach
  void clearThread() {
    MDC.clear();
    SecurityContextHolder.clearContext();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mdc", "all"})
  void mdcTravelsWithItsTaskAndNoFurther(String mode) {
    app.withPropertyValues("pool.defaults.context=" + mode)
        .run(
            context -> {
              Orders orders = context.getBean(Orders.class);
              MDC.put("request", "7");
              assertThat(orders.future(REQUEST).get()).isEqualTo("7");
              MDC.clear();
              assertThat(orders.future(REQUEST).get()).isNull();
              orders.run(() -> MDC.putCloseable("request", "left behind"));
              assertThat(orders.future(REQUEST).get()).isNull();
            });
  }

  @Test
  void contextNoneCarriesNothing() {
    MDC.put("request", "7");
    app.withPropertyValues("pool.defaults.context=none")
        .run(context -> assertThat(context.getBean(Orders.class).future(REQUEST).get()).isNull());
  }

  @Test
  void handlerSeesTheFailedTasksMdc() {
    app.run(
        context -> {
          MDC.put("request", "7");
          context
              .getBean(Orders.class)
              .run(
                  () -> {
                    throw new IllegalStateException();
                  });
          assertThat(context.getBean(Alarm.class).heard.take().request()).isEqualTo("7");
        });
  }

  @Test
  void callerGetsItsContextBackUnderCallerRuns() {
    app.withPropertyValues(
            "pool.defaults.context=all",
            "pool.defaults.queue-capacity=0",
            "pool.defaults.rejection-policy=caller-runs")
        .run(
            context -> {
              Authentication user = logIn();
              MDC.put("request", "7");
              try (Gate unused = Gate.occupy(context.getBean(PoolExecutor.class))) {
                Future<String> thread =
                    context
                        .getBean(Orders.class)
                        .future(
                            () -> {
                              MDC.put("request", "changed");
                              SecurityContextHolder.clearContext();
                              return threadName();
                            });
                assertThat(thread.get()).isEqualTo(threadName());
              }
              assertThat(REQUEST.call()).isEqualTo("7");
              assertThat(USER.call()).isSameAs(user);
            });
  }

  @Test
  void securityContextTravelsOnlyWithContextAll() {
    Authentication user = logIn();
    app.run(context -> assertThat(context.getBean(Orders.class).future(USER).get()).isNull());
    app.withPropertyValues("pool.defaults.context=all")
        .run(
            context -> {
              Orders orders = context.getBean(Orders.class);
              assertThat(orders.future(USER).get()).isSameAs(user);
              SecurityContextHolder.clearContext();
              assertThat(orders.future(USER).get()).isNull();
            });
  }

  @Test
  void traceTravelsWithContextAll() {
    var scopes =
        ThreadLocalCurrentTraceContext.newBuilder()
            .addScopeDecorator(MDCScopeDecorator.get())
            .build();
    try (Tracing tracing = Tracing.newBuilder().currentTraceContext(scopes).build()) {
      Tracer tracer = new BraveTracer(tracing.tracer(), new BraveCurrentTraceContext(scopes));
      ObservationRegistry observations = ObservationRegistry.create();
      observations
          .observationConfig()
          .observationHandler(new DefaultTracingObservationHandler(tracer));
      Callable<String> trace =
          () -> tracer.currentSpan().context().traceId() + " " + MDC.get("traceId");
      app.withPropertyValues("pool.defaults.context=all")
          .run(
              context -> {
                Orders orders = context.getBean(Orders.class);
                Observation request = Observation.start("request", observations);
                try (Observation.Scope unused = request.openScope()) {
                  assertThat(orders.future(trace).get())
                      .isEqualTo(trace.call())
                      .doesNotContain("null");
                }
                request.stop();
                assertThat(orders.future(tracer::currentSpan).get()).isNull();
                assertThat(orders.future(() -> MDC.get("traceId")).get()).isNull();
              });
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Decorators {
    @Bean
    @Order(2)
    TaskDecorator second() {
      return adding("2");
    }

    @Bean
    @Order(1)
    TaskDecorator first() {
      return adding("1");
    }

    private static TaskDecorator adding(String mark) {
      return task ->
          () -> {
            MDC.put("request", MDC.get("request") + mark);
            task.run();
          };
    }
  }

  @Test
  void allDecoratorsApplyInOrderInsideTheContext() {
    MDC.put("request", "7:");
    // The first in order wraps the task first, so it is the innermost.
    app.withUserConfiguration(Decorators.class)
        .run(
            context ->
                assertThat(context.getBean(Orders.class).future(REQUEST).get()).isEqualTo("7:21"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void decoratorThatThrowsFailsTheTask(boolean whileDecorating) {
    Runnable failing =
        () -> {
          throw new IllegalStateException("decorator");
        };
    TaskDecorator decorator =
        task -> {
          if (whileDecorating) {
            failing.run();
          }
          return failing;
        };
    app.withBean(TaskDecorator.class, () -> decorator)
        .run(
            context -> {
              Orders orders = context.getBean(Orders.class);
              assertThatThrownBy(orders.future(REQUEST)::get).hasRootCauseMessage("decorator");
              assertThatThrownBy(orders.completable(REQUEST)::get).hasRootCauseMessage("decorator");
              orders.run(REQUEST);
              assertThat(context.getBean(Alarm.class).heard.take().failure())
                  .hasMessage("decorator");
            });
  }

  private static Authentication logIn() {
    Authentication user = new TestingAuthenticationToken("ada", "secret");
    SecurityContextHolder.getContext().setAuthentication(user);
    return user;
  }
}
