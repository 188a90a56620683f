package dev.pool.spring.internal.check;

import dev.pool.spring.internal.async.AsyncPostProcessor;
import dev.pool.spring.internal.async.EnablingAsync;
import dev.pool.spring.internal.check.AnnotatedMethods.BeanMethod;
import dev.pool.spring.internal.defaults.BootBean;
import dev.pool.spring.internal.defaults.OtherBeans;
import dev.pool.spring.internal.managed.NamedPool;
import dev.pool.spring.internal.settings.PoolConfiguration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/**
 * Says at start-up where the methods run that name no executor or scheduler. Deleting a bean in
 * favour of a pool brings Spring Boot's own back, and these methods would move to it unnoticed.
 */
final class BareMethods {
  private static final Log log = LogFactory.getLog(BareMethods.class);

  private final PoolConfiguration configuration;
  private final ConfigurableListableBeanFactory beans;
  private final AsyncPostProcessor async;

  BareMethods(
      PoolConfiguration configuration,
      ConfigurableListableBeanFactory beans,
      AsyncPostProcessor async) {
    this.configuration = configuration;
    this.beans = beans;
    this.async = async;
  }

  void log(AnnotatedMethods methods) {
    if (async.isActive()) {
      logAsync(
          names(
              methods.async().stream()
                  .filter(method -> AsyncMethodCheck.obstacleToProxy(method) == null)
                  .filter(method -> async.interceptor().qualifierOf(method.method()).isEmpty())));
    }
    if (exists(ScheduledAnnotationBeanPostProcessor.class)) {
      logScheduled(names(methods.bareScheduled().stream()));
    }
  }

  private void logAsync(List<String> methods) {
    if (methods.isEmpty()) {
      return;
    }
    log.info("Bare @Async methods %s run on %s".formatted(methods, executor()));
    if (exists(EnablingAsync.class)) {
      log.info(
          "The pool starter enabled @Async. Set pool.enable-async=false to keep such methods on"
              + " their callers.");
    }
  }

  private String executor() {
    Executor executor = async.interceptor().defaultExecutor();
    if (executor instanceof NamedPool pool) {
      return "the pool '" + pool.name() + "'.";
    }
    String bean =
        OtherBeans.names(beans, Executor.class).stream()
            .filter(name -> beans.containsSingleton(name) && beans.getBean(name).equals(executor))
            .findFirst()
            .orElse(null);
    if (async.interceptor().hasConfigurer()) {
      return "%s. To move them, set pool.primary and let your AsyncConfigurer supply no executor."
          .formatted(bean == null ? "a " + executor.getClass().getSimpleName() : describe(bean));
    }
    return elsewhere(
        bean == null ? "a new thread for each call" : describe(bean), BootBean.EXECUTOR);
  }

  private void logScheduled(List<String> methods) {
    if (methods.isEmpty() || BootBean.SCHEDULER.pools(configuration).isEmpty()) {
      return;
    }
    String caveat =
        OtherBeans.usersNames(beans, SchedulingConfigurer.class).isEmpty()
            ? ""
            : " A scheduler that your SchedulingConfigurer sets comes first.";
    log.info("Bare @Scheduled methods %s run on %s%s".formatted(methods, scheduler(), caveat));
  }

  private String scheduler() {
    String[] all =
        BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
            beans, TaskScheduler.class, true, false);
    String bean = all.length == 1 ? all[0] : OtherBeans.defaultScheduler(beans);
    if (bean == null) {
      return elsewhere("one thread of Spring's own", BootBean.SCHEDULER);
    }
    return beans.getBean(bean) instanceof NamedPool pool
        ? "the pool '" + pool.name() + "'."
        : elsewhere(describe(bean), BootBean.SCHEDULER);
  }

  private String describe(String bean) {
    return (OtherBeans.isBoots(beans, bean) ? "Spring Boot's '" : "your bean '") + bean + "'";
  }

  private static String elsewhere(String where, BootBean kind) {
    return "%s. To move them to a pool, name it in %s.".formatted(where, kind.primaryKey);
  }

  private boolean exists(Class<?> type) {
    return beans.getBeanNamesForType(type, true, false).length > 0;
  }

  private static List<String> names(Stream<BeanMethod> methods) {
    return methods.map(BeanMethod::name).distinct().sorted().toList();
  }
}
