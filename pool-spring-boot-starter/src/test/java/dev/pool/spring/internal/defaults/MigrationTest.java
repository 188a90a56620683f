package dev.pool.spring.internal.defaults;

import static dev.pool.spring.Apps.failureOf;
import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static dev.pool.spring.Apps.threadOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps.Bare;
import dev.pool.spring.PoolScheduler;
import dev.pool.spring.internal.defaults.BesideUsersSetupTest.Configurer;
import dev.pool.spring.internal.defaults.BesideUsersSetupTest.OneExecutor;
import dev.pool.spring.internal.defaults.BesideUsersSetupTest.OwnEnableAsync;
import dev.pool.spring.internal.defaults.BesideUsersSetupTest.PrimaryExecutor;
import dev.pool.spring.internal.defaults.BesideUsersSetupTest.Scheduling;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.boot.task.ThreadPoolTaskExecutorCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.OverridingClassLoader;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** When pools take the place of an application's beans, nothing stops acting in silence. */
@Timeout(120)
@ExtendWith(OutputCaptureExtension.class)
class MigrationTest {
  private final ApplicationContextRunner app =
      runner("pool.executors.orders.core-size=1", "pool.schedulers.ticks.core-size=1");
  private final ApplicationContextRunner bare =
      app.withUserConfiguration(Bare.class, Scheduling.class, OwnEnableAsync.class);

  @Test
  void startSaysThatBareMethodsRunOnBootsBeans(CapturedOutput log) {
    bare.run(
        context ->
            assertThat(log)
                .contains(
                    "[Bare.run, Bare.thread] run on Spring Boot's 'applicationTaskExecutor'. To move"
                        + " them to a pool, name it in pool.primary.",
                    "[Scheduling.tick] run on Spring Boot's 'taskScheduler'. To move them to a"
                        + " pool, name it in pool.primary-scheduler."));
  }

  @Test
  void startSaysThatBareMethodsRunOnPrimaryPools(CapturedOutput log) {
    bare.withPropertyValues("pool.primary=orders", "pool.primary-scheduler=ticks")
        .run(
            context ->
                assertThat(log)
                    .contains("thread] run on the pool 'orders'", "tick] run on the pool 'ticks'"));
  }

  @Test
  void startSaysThatBareMethodsRunOnWhatTheApplicationChose(CapturedOutput log) {
    bare.withUserConfiguration(OneExecutor.class)
        .withBean("taskScheduler", ThreadPoolTaskScheduler.class)
        .run(context -> assertThat(log).contains("tick] run on your bean 'taskScheduler'"));
    app.withUserConfiguration(Bare.class, OneExecutor.class)
        .run(context -> assertThat(log).contains("thread] run on your bean 'mine'"));
    bare.withUserConfiguration(Configurer.class)
        .run(context -> assertThat(log).contains("let your AsyncConfigurer supply no executor"));
  }

  static class InField {
    @Autowired ThreadPoolTaskExecutor orders;
  }

  record InConstructor(ThreadPoolTaskExecutor orders) {}

  static class InSetter {
    @Autowired
    void use(ThreadPoolTaskExecutor orders) {}
  }

  static class InBeanMethod {
    @Bean
    String service(ThreadPoolTaskExecutor orders) {
      return "service";
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {InField.class, InConstructor.class, InSetter.class, InBeanMethod.class})
  void pointNamedLikeAPoolMustNotGetBootsExecutor(Class<?> user) {
    app.withUserConfiguration(user)
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains(
                        "ThreadPoolTaskExecutor orders in " + user.getSimpleName(),
                        "gets the bean 'applicationTaskExecutor'",
                        "Declare it as PoolExecutor"));
  }

  record OnTicks(ThreadPoolTaskScheduler ticks) {}

  @Test
  void pointNamedLikeASchedulerMustNotGetBoots() {
    app.withUserConfiguration(Scheduling.class, OnTicks.class)
        .run(context -> assertThat(failureOf(context)).contains("Declare it as PoolScheduler"));
  }

  record ByName(Executor orders) {}

  @Test
  void pointNamedLikeAPoolMustNotGetAPrimaryBean() {
    app.withUserConfiguration(PrimaryExecutor.class, ByName.class)
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains("'favourite', because that is @Primary", "@Qualifier(\"orders\")"));
  }

  record OnPurpose(@Qualifier("favourite") Executor orders, PoolScheduler ticks, Executor other) {}

  static class ByHand {
    @Bean
    ByName byHand(Executor favourite) {
      return new ByName(favourite);
    }
  }

  @Test
  void anotherExecutorMayBeChosenOnPurpose() {
    app.withUserConfiguration(PrimaryExecutor.class, OnPurpose.class, ByHand.class)
        .run(
            context -> {
              assertThat(threadOf(context.getBean(OnPurpose.class).orders()))
                  .startsWith("favourite-");
              assertThat(threadOf(context.getBean(ByName.class).orders())).startsWith("favourite-");
            });
  }

  @Test
  void primaryFailsBesideACustomizerOfBootsExecutor() {
    ApplicationContextRunner customized =
        app.withBean("tenant", ThreadPoolTaskExecutorCustomizer.class, () -> executor -> {});
    customized.run(context -> assertThat(context).hasNotFailed());
    customized
        .withPropertyValues("pool.primary=orders")
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains("'tenant' would stop acting", "PoolCustomizer"));
  }

  @Test
  void primaryFailsBesideABuilderOfBootsExecutor() {
    app.withBean("sized", ThreadPoolTaskExecutorBuilder.class)
        .withPropertyValues("pool.primary=orders")
        .run(context -> assertThat(failureOf(context)).contains("'sized' would stop acting"));
  }

  @SuppressWarnings("unused")
  static class OutOfReach {
    @Async("orders")
    public final void sealed() {}

    @Async("orders")
    public static void shared() {}

    @Async
    private void hidden() {}
  }

  @Async("orders")
  @SuppressWarnings("unused")
  static class WholeClass {
    public final void closed() {}

    public static void helper() {}

    private void detail() {}
  }

  @Test
  void methodThatNoProxyCanSendToItsPoolFailsTheStart() {
    app.withPropertyValues("pool.primary=orders")
        .withUserConfiguration(OutOfReach.class, WholeClass.class)
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains("OutOfReach.sealed", "Remove 'final'", "WholeClass.closed")
                    .contains("OutOfReach.shared", "Remove 'static'")
                    .contains("OutOfReach.hidden", "Remove 'private'")
                    .doesNotContain("helper", "detail"));
  }

  @Test
  void suchAMethodOnAnotherExecutorIsLeftToSpring() {
    runner("pool.executors.mail.core-size=1")
        .withBean("orders", ThreadPoolTaskExecutor.class)
        .withUserConfiguration(OutOfReach.class)
        .run(context -> assertThat(context).hasNotFailed());
  }

  static class BehindAnInterface implements Supplier<CompletableFuture<String>> {
    @Async("orders")
    @Override
    public final CompletableFuture<String> get() {
      return CompletableFuture.completedFuture(threadName());
    }
  }

  @Test
  void finalMethodWorksBehindAnInterfaceProxyAlone() {
    ApplicationContextRunner sealed = app.withBean("sealed", BehindAnInterface.class);
    sealed.run(context -> assertThat(failureOf(context)).contains("Remove 'final'"));
    sealed
        .withUserConfiguration(OwnEnableAsync.class)
        .run(
            context -> {
              Object result = ((Supplier<?>) context.getBean("sealed")).get();
              assertThat(((CompletableFuture<?>) result).join()).isEqualTo("orders-1");
            });
  }

  static class Absent {}

  static class OptionalFeature {
    public void use(Absent library) {}
  }

  @Test
  void lazyBeanWhoseMethodNamesAnAbsentClassStartsAsWithoutPools() throws Exception {
    Class<?> feature =
        new OverridingClassLoader(getClass().getClassLoader()) {
          @Override
          protected boolean isEligibleForOverriding(String name) {
            return name.startsWith(MigrationTest.class.getName());
          }

          @Override
          protected Class<?> loadClassForOverriding(String name) throws ClassNotFoundException {
            if (name.equals(Absent.class.getName())) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClassForOverriding(name);
          }
        }.loadClass(OptionalFeature.class.getName());
    for (ApplicationContextRunner side : List.of(runner(), app)) {
      RootBeanDefinition lazy = new RootBeanDefinition(feature);
      lazy.setLazyInit(true);
      side.withInitializer(
              context -> ((BeanDefinitionRegistry) context).registerBeanDefinition("lazy", lazy))
          .run(context -> assertThat(context).hasNotFailed());
    }
  }
}
