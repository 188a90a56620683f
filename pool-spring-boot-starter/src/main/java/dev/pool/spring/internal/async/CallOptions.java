package dev.pool.spring.internal.async;

import static java.util.Objects.requireNonNullElse;

import dev.pool.PoolView;
import dev.pool.spring.PoolTask;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import dev.pool.spring.internal.settings.PoolConfigurationException;
import dev.pool.spring.internal.settings.TimeoutText;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ObjectUtils;
import org.springframework.util.StringValueResolver;

/** One method's {@link PoolTask}, parsed and checked against its pool. */
final class CallOptions {
  private final PoolView pool;
  private final @Nullable CallExpression key;
  private final @Nullable CallExpression priority;

  private CallOptions(
      PoolView pool, @Nullable CallExpression key, @Nullable CallExpression priority) {
    this.pool = pool;
    this.key = key;
    this.priority = priority;
  }

  /** Returns the method's annotation, else that of the bean's class. */
  static @Nullable PoolTask annotationOf(Method method, Class<?> type) {
    PoolTask own = AnnotatedElementUtils.findMergedAnnotation(method, PoolTask.class);
    return own != null ? own : AnnotatedElementUtils.findMergedAnnotation(type, PoolTask.class);
  }

  /** Throws a {@link PoolConfigurationException} with all the annotation's mistakes. */
  static CallOptions of(
      PoolTask task, Method method, PoolView pool, ConfigurableBeanFactory beans) {
    List<ConfigurationProblem> problems = new ArrayList<>();
    CallExpression key =
        new Attribute("key", task.key(), method, beans, problems)
            .expression(() -> pool.forKey(method), "Move the method to a pool that can take keys.");
    CallExpression priority =
        new Attribute("priority", task.priority(), method, beans, problems)
            .expression(() -> pool.withPriority(0), "Or remove the priority.");
    Duration timeout = new Attribute("timeout", task.timeout(), method, beans, problems).duration();
    if (!problems.isEmpty()) {
      throw new PoolConfigurationException(problems);
    }
    return new CallOptions(timeout == null ? pool : pool.withTimeout(timeout), key, priority);
  }

  PoolView viewFor(MethodInvocation call) {
    PoolView view = pool;
    if (key != null) {
      view = view.forKey(byContent(key.valueFor(call, Object.class)));
    }
    return priority == null ? view : view.withPriority(priority.valueFor(call, Integer.class));
  }

  /** An array equals only itself, so calls with equal varargs or bytes would overlap. */
  private static Object byContent(Object key) {
    return key.getClass().isArray()
        ? Stream.of(ObjectUtils.toObjectArray(key))
            .map(part -> part == null ? null : byContent(part))
            .toList()
        : key;
  }

  /** Reads one attribute, and adds its mistakes to {@code problems}. */
  private record Attribute(
      String name,
      String text,
      Method method,
      ConfigurableBeanFactory beans,
      List<ConfigurationProblem> problems) {

    @Nullable CallExpression expression(Runnable tryOnPool, String fixIfRefused) {
      if (text.isBlank()) {
        return null;
      }
      try {
        tryOnPool.run();
      } catch (IllegalStateException refusal) {
        refuse(String.valueOf(refusal.getMessage()), fixIfRefused);
      }
      String resolved = resolve(beans::resolveEmbeddedValue);
      return CallExpression.parse(
          ConfigurationProblem.keyOf(written(), method), resolved, method, beans, this::refuse);
    }

    @Nullable Duration duration() {
      return TimeoutText.parse(resolve(new EmbeddedValueResolver(beans)), this::refuse);
    }

    private String resolve(StringValueResolver placeholders) {
      try {
        return requireNonNullElse(placeholders.resolveStringValue(text), "");
      } catch (IllegalArgumentException | BeansException e) {
        refuse(e.getMessage() + ".", "Set the property, or give the placeholder a default.");
        return "";
      }
    }

    private void refuse(String cause, String fix) {
      problems.add(ConfigurationProblem.onMethod(written(), method, cause, fix));
    }

    private String written() {
      return "@PoolTask(%s = \"%s\")".formatted(name, text);
    }
  }
}
