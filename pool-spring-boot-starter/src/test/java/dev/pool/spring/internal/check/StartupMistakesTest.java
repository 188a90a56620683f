package dev.pool.spring.internal.check;

import static dev.pool.spring.Apps.failureOf;
import static dev.pool.spring.Apps.runner;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps.Alarm;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;

@Timeout(120)
class StartupMistakesTest {
  private final ApplicationContextRunner app = runner("pool.executors.orders.core-size=1");

  static class TwoConstructors {
    final Executor executor;

    @Autowired
    TwoConstructors(Executor orders) {
      executor = orders;
    }

    TwoConstructors(SyncTaskExecutor orders) {
      executor = orders;
    }
  }

  @Test
  void constructorThatSpringDoesNotCallMayBeAmbiguous() {
    app.withBean("one", SyncTaskExecutor.class)
        .withBean("two", SyncTaskExecutor.class)
        .withBean(TwoConstructors.class)
        .run(
            context ->
                assertThat(context.getBean(TwoConstructors.class).executor)
                    .isSameAs(context.getBean("orders")));
  }

  static class Misspelt {
    @Async("ordres")
    public void ship() {}
  }

  @Test
  void misspeltQualifierAndMissingHandlerAreReportedTogether() {
    app.withPropertyValues("pool.executors.orders.uncaught-exception-handler=alram")
        .withBean("alarm", Alarm.class)
        .withBean(Misspelt.class)
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains(
                        "@Async(\"ordres\") on Misspelt.ship", "[applicationTaskExecutor, orders]")
                    .contains("alram", "alarm"));
  }

  @Test
  void misspeltQualifierIsFoundOnALazyBean() {
    app.withBean("lazy", Misspelt.class, Misspelt::new, definition -> definition.setLazyInit(true))
        .run(context -> assertThat(failureOf(context)).contains("ordres"));
  }

  @Configuration(proxyBeanMethods = false)
  static class QualifiedExecutor {
    @Bean
    @Qualifier("ordres")
    Executor mine() {
      return Runnable::run;
    }
  }

  @Test
  void qualifierMayNameAnExecutorOfTheUsers() {
    app.withUserConfiguration(Misspelt.class, QualifiedExecutor.class)
        .run(context -> assertThat(context).hasNotFailed());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ordres", "ticks"})
  void primaryMustNameAnExecutor(String name) {
    app.withPropertyValues("pool.schedulers.ticks.core-size=1", "pool.primary=" + name)
        .run(context -> assertThat(failureOf(context)).contains("pool.primary", name, "[orders]"));
  }

  @Test
  void primaryWithoutAnyPoolFails() {
    runner("pool.primary=orders")
        .run(context -> assertThat(failureOf(context)).contains("pool.primary"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void poolNamedLikeABeanFailsWhetherOrNotOverridingIsAllowed(boolean overriding) {
    app.withAllowBeanDefinitionOverriding(overriding)
        .withBean("orders", String.class, () -> "mine")
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains(
                        "pool.executors.orders", "java.lang.String", "applicationTaskExecutor"));
  }

  @Test
  void primaryDoesNotReplaceAnApplicationExecutorOfTheUsers() {
    app.withPropertyValues("pool.primary=orders")
        .withBean("applicationTaskExecutor", Executor.class, SyncTaskExecutor::new)
        .run(
            context ->
                assertThat(failureOf(context)).contains("your own bean 'applicationTaskExecutor'"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pool.core-size",
        "pool.coreSize",
        "simple.concurrency-limit",
        "thread-name-prefix",
        "shutdown.await-termination-period"
      })
  void primaryFailsBesideASettingOfBootsExecutor(String key) {
    ApplicationContextRunner withSetting =
        app.withPropertyValues("spring.task.execution." + key + "=4");
    withSetting.run(context -> assertThat(context).hasNotFailed());
    withSetting
        .withPropertyValues("pool.primary=orders")
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains("spring.task.execution." + key, "stop acting"));
  }

  @Test
  void primaryBesideBootsVirtualThreadsMustSayWhichItWants() {
    ApplicationContextRunner both =
        app.withPropertyValues("pool.primary=orders", "spring.threads.virtual.enabled=true");
    both.run(
        context ->
            assertThat(failureOf(context)).contains("pool.executors.orders.virtual-threads"));
    both.withPropertyValues("pool.executors.orders.virtual-threads=false")
        .run(context -> assertThat(context).hasNotFailed());
  }
}
