package dev.pool.spring.comparison;

import java.util.function.Function;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Declares Spring's own executors and schedulers, in an application without the starter. */
final class SpringSetup extends Setup {
  private boolean finishingWork;

  @Override
  Setup executor(String name, int threads) {
    return declare(
        name,
        ThreadPoolTaskExecutor.class,
        beans -> {
          ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
          executor.setCorePoolSize(threads);
          beans.getBeanProvider(TaskDecorator.class).ifAvailable(executor::setTaskDecorator);
          return executor;
        });
  }

  @Override
  Setup primaryExecutor(String name, int threads) {
    return properties(
        "spring.task.execution.thread-name-prefix=" + name + "-",
        "spring.task.execution.pool.core-size=" + threads);
  }

  @Override
  Setup scheduler(String name, int threads) {
    return declare(
        name,
        ThreadPoolTaskScheduler.class,
        beans -> {
          ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
          scheduler.setPoolSize(threads);
          beans.getBeanProvider(TaskDecorator.class).ifAvailable(scheduler::setTaskDecorator);
          return scheduler;
        });
  }

  @Override
  Setup primaryScheduler(String name, int threads) {
    return properties(
        "spring.task.scheduling.thread-name-prefix=" + name + "-",
        "spring.task.scheduling.pool.size=" + threads);
  }

  @Override
  Setup finishingWorkAtClose() {
    finishingWork = true;
    return this;
  }

  /**
   * Spring's beans finish their work as they are destroyed. These are declared after all others, so
   * that they are destroyed before what their tasks use, the last of them first.
   */
  private <T extends ExecutorConfigurationSupport> Setup declare(
      String name, Class<T> type, Function<BeanFactory, T> factory) {
    return beforeRefresh(
        context ->
            context.addBeanFactoryPostProcessor(
                beans ->
                    context.registerBean(
                        name,
                        type,
                        () -> withShutdown(factory.apply(beans)),
                        definition ->
                            ((AbstractBeanDefinition) definition).setDefaultCandidate(false))));
  }

  private <T extends ExecutorConfigurationSupport> T withShutdown(T bean) {
    if (finishingWork) {
      bean.setWaitForTasksToCompleteOnShutdown(true);
      bean.setAwaitTerminationMillis(SHUTDOWN_TIMEOUT.toMillis());
    }
    return bean;
  }
}
