package dev.pool.spring.internal.check;

import dev.pool.spring.internal.async.CallRoot;
import dev.pool.spring.internal.check.AnnotatedMethods.BeanMethod;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Lets the expressions of a {@code PoolTask} read the arguments' properties in a native image. */
final class PoolTaskHints implements BeanFactoryInitializationAotProcessor {
  @Override
  public @Nullable BeanFactoryInitializationAotContribution processAheadOfTime(
      ConfigurableListableBeanFactory beans) {
    Set<BeanMethod> tasks = new AnnotatedMethods(beans).poolTasks();
    if (tasks.isEmpty()) {
      return null;
    }
    return (generation, code) -> {
      ReflectionHints hints = generation.getRuntimeHints().reflection();
      hints.registerType(CallRoot.class, MemberCategory.INVOKE_PUBLIC_METHODS);
      for (BeanMethod task : tasks) {
        new BindingReflectionHintsRegistrar()
            .registerReflectionHints(hints, task.method().getGenericParameterTypes());
      }
    };
  }
}
