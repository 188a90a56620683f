package dev.pool.spring.internal.defaults;

import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static dev.pool.spring.Apps.threadOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.SchedulingTaskExecutor;

/** The ways in which Spring and Spring Boot find an executor, and what they ask it. */
@Timeout(120)
public class BootsExecutorChoiceTest {
  private static final String ORDERS = "pool.executors.orders.core-size=1";
  private static final String MAIL = "pool.executors.mail.core-size=1";
  private static final String TICKS = "pool.schedulers.ticks.core-size=1";

  private final ApplicationContextRunner app = runner().withUserConfiguration(Choosers.class);

  public record Choice(String threads) {
    static Choice among(Map<String, AsyncTaskExecutor> executors) {
      Executor chosen =
          executors.size() == 1
              ? List.copyOf(executors.values()).get(0)
              : executors.get("applicationTaskExecutor");
      return new Choice(chosen == null ? "none" : threadOf(chosen).replaceAll("-\\d+", ""));
    }
  }

  /** Has the names and parameters of Boot's methods, which the comparison suite runs for real. */
  @Configuration(value = "org.springframework.boot.Choosers", proxyBeanMethods = false)
  public static class Choosers {
    @Bean({"webSocketMessageBrokerExecutorConfigurer", "stomp"})
    Choice stomp(Map<String, AsyncTaskExecutor> executors) {
      return Choice.among(executors);
    }

    @Bean({"entityManagerFactoryBuilder", "jpa"})
    Choice jpa(@Qualifier("stomp") Choice unused, ListableBeanFactory beans) {
      return Choice.among(beans.getBeansOfType(AsyncTaskExecutor.class));
    }
  }

  /** As STOMP's own executors do, these make Boot leave out its executor. */
  @Configuration(proxyBeanMethods = false)
  static class Channels {
    @Bean
    Executor inbound() {
      return new SyncTaskExecutor();
    }

    @Bean
    Executor outbound() {
      return new SyncTaskExecutor();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Mine {
    @Bean
    AsyncTaskExecutor mine() {
      return Apps.springExecutor("mine-");
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Second {
    @Bean
    AsyncTaskExecutor second() {
      return new SimpleAsyncTaskExecutor("second-");
    }
  }

  static Stream<List<Class<?>>> setups() {
    return Stream.of(
        List.of(),
        List.of(Channels.class),
        List.of(Mine.class),
        List.of(Channels.class, Mine.class),
        List.of(Mine.class, Second.class));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void poolsDoNotChangeTheChoice(List<Class<?>> setup) {
    ApplicationContextRunner before = app.withUserConfiguration(setup.toArray(Class<?>[]::new));
    List<String> expected = choices(before);

    assertThat(choices(before, ORDERS)).isEqualTo(expected);
    assertThat(choices(before, TICKS)).isEqualTo(expected);
    assertThat(choices(before, ORDERS, MAIL, TICKS)).isEqualTo(expected);
  }

  @Test
  void poolInThePlaceOfBootsExecutorIsChosenInItsPlace() {
    assertThat(choices(app)).containsExactly("task", "task");
    assertThat(choices(app, ORDERS, MAIL, "pool.primary=orders"))
        .containsExactly("orders", "orders");
    assertThat(choices(app, ORDERS, "pool.executors.applicationTaskExecutor.core-size=1"))
        .containsExactly("applicationTaskExecutor", "applicationTaskExecutor");
  }

  @Test
  void primaryStartsJpaButTakesNoStompTrafficThatBootsExecutorDidNotHave() {
    ApplicationContextRunner stomp =
        app.withUserConfiguration(Channels.class).withPropertyValues(ORDERS, "pool.primary=orders");

    assertThat(choices(stomp)).containsExactly("none", "orders");
    assertThat(choices(stomp, "spring.task.execution.mode=force"))
        .containsExactly("orders", "orders");
  }

  private static List<String> choices(ApplicationContextRunner application, String... properties) {
    List<String> choices = new ArrayList<>();
    application
        .withPropertyValues(properties)
        .run(
            context ->
                Stream.of("stomp", "jpa")
                    .forEach(name -> choices.add(context.getBean(name, Choice.class).threads())));
    return choices;
  }

  record Unnamed(Executor executor) {}

  @Test
  void unnamedExecutorPrefersShortTasksExactlyIfTheOneBehindItDoes() {
    ApplicationContextRunner plain = runner().withBean(Unnamed.class);
    for (ApplicationContextRunner before :
        List.of(
            plain,
            plain.withUserConfiguration(Mine.class),
            plain.withUserConfiguration(Second.class))) {
      assertThat(prefersShortTasks(before.withPropertyValues(ORDERS)))
          .isEqualTo(prefersShortTasks(before));
    }
  }

  @Test
  void poolPrefersShortTasksAsBootsExecutorDoes() {
    ApplicationContextRunner plain = runner().withBean(Unnamed.class);
    assertThat(prefersShortTasks(plain.withPropertyValues(ORDERS, MAIL, "pool.primary=orders")))
        .isEqualTo(prefersShortTasks(plain))
        .isTrue();
  }

  private static boolean prefersShortTasks(ApplicationContextRunner application) {
    boolean[] prefers = new boolean[1];
    application.run(
        context ->
            prefers[0] =
                context.getBean(Unnamed.class).executor() instanceof SchedulingTaskExecutor pooled
                    && pooled.prefersShortLivedTasks());
    return prefers[0];
  }

  record Qualified(@Qualifier("applicationTaskExecutor") Executor executor) {}

  @Configuration(proxyBeanMethods = false)
  static class Background {
    @Bean(bootstrap = Bean.Bootstrap.BACKGROUND)
    Choice slowToStart() {
      return new Choice(threadName());
    }
  }

  @Test
  void primaryAnswersToTheNamesOfBootsExecutor() {
    runner(ORDERS, MAIL, "pool.primary=orders")
        .withUserConfiguration(Qualified.class, Background.class)
        .run(
            context -> {
              assertThat(context.getBean(Qualified.class).executor())
                  .isSameAs(context.getBean("orders"));
              assertThat(context.getBean(Choice.class).threads()).isEqualTo("orders-1");
            });
  }
}
