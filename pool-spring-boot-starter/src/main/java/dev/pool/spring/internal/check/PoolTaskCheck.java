package dev.pool.spring.internal.check;

import dev.pool.spring.internal.async.AsyncPostProcessor;
import dev.pool.spring.internal.check.AnnotatedMethods.BeanMethod;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import dev.pool.spring.internal.settings.PoolConfigurationException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;

/** Fails the start for each {@code PoolTask} that would be ignored or would fail on a call. */
public final class PoolTaskCheck {
  private final @Nullable AsyncPostProcessor async;
  private final Set<ConfigurationProblem> problems = new LinkedHashSet<>();

  /** Takes null in a context without pools. */
  PoolTaskCheck(@Nullable AsyncPostProcessor async) {
    this.async = async;
  }

  /** Runs the check where there is no {@link StartupCheck}. */
  public static final class WithoutPools implements SmartInitializingSingleton {
    private final ConfigurableApplicationContext context;

    WithoutPools(ConfigurableApplicationContext context) {
      this.context = context;
    }

    @Override
    public void afterSingletonsInstantiated() {
      new PoolTaskCheck(null).run(new AnnotatedMethods(context.getBeanFactory()));
    }
  }

  void run(AnnotatedMethods methods) {
    for (Class<?> type : methods.poolTaskClassesWithoutAsync()) {
      problems.add(
          new ConfigurationProblem(
              "@PoolTask on " + type.getSimpleName(),
              type.getName(),
              "The class has no @Async method, so the annotation would be ignored.",
              "Add @Async with the name of a pool, or remove @PoolTask."));
    }
    methods.poolTasks().forEach(task -> check(task, methods.async().contains(task)));
    if (!problems.isEmpty()) {
      throw new PoolConfigurationException(List.copyOf(problems));
    }
  }

  private void check(BeanMethod task, boolean isAsync) {
    String obstacle = AsyncMethodCheck.obstacleToProxy(task);
    if (!isAsync) {
      refuse(task, "The method is not @Async", "Add @Async with the name of a pool");
    } else if (async == null) {
      refuse(task, "No pool is configured", "Add the method's pool under pool.executors");
    } else if (!async.isActive()) {
      refuse(task, "@Async is off or not in proxy mode", "Add @EnableAsync in its default mode");
    } else if (obstacle != null) {
      refuse(task, "The method is " + obstacle, "Remove '" + obstacle + "'");
    } else if (!task.returnsWhatAPoolGives()) {
      refuse(
          task,
          "The method returns " + task.method().getReturnType().getSimpleName(),
          "Return void, Future or CompletableFuture");
    } else {
      try {
        async.interceptor().checkOptions(task.method(), task.targetType());
      } catch (PoolConfigurationException e) {
        problems.addAll(e.problems());
      }
    }
  }

  private void refuse(BeanMethod task, String cause, String fix) {
    problems.add(
        ConfigurationProblem.onMethod(
            "@PoolTask",
            task.method(),
            cause + ", so the annotation would be ignored.",
            fix + ", or remove @PoolTask."));
  }
}
