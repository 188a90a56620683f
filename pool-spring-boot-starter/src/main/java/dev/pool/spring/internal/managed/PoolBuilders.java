package dev.pool.spring.internal.managed;

import dev.pool.FrameworkAccess;
import dev.pool.InvalidSettingsException;
import dev.pool.PoolBuilder;
import dev.pool.TaskContext;
import dev.pool.spring.internal.context.TaskContexts;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.springframework.context.ApplicationContext;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.util.function.SingletonSupplier;

/** Makes a pool's builder from its settings and from the application's beans. */
public final class PoolBuilders {
  private final ApplicationContext context;
  private final BiConsumer<String, PoolBuilder> customizers;
  private final Supplier<List<TaskDecorator>> decorators;

  PoolBuilders(ApplicationContext context, BiConsumer<String, PoolBuilder> customizers) {
    this.context = context;
    this.customizers = customizers;
    this.decorators =
        SingletonSupplier.of(
            () -> context.getBeanProvider(TaskDecorator.class).orderedStream().toList());
  }

  /** Returns a builder as at start-up: settings, context, decorators and customizers applied. */
  public PoolBuilder builderFor(PoolDefinition definition) {
    if (definition.daemon() != null) {
      return customized(definition, definition.builder(context));
    }
    // Workers are daemons unless the user decides, and KeepAlive holds the JVM while they work.
    PoolBuilder builder = customized(definition, definition.builder(context).daemon(true));
    return factoryMakesThreads(builder)
        ? customized(definition, definition.builder(context))
        : builder;
  }

  /** A builder refuses {@code daemon} beside a thread factory, which a customizer may have set. */
  private static boolean factoryMakesThreads(PoolBuilder builder) {
    try {
      FrameworkAccess.check(builder, false);
      return false;
    } catch (InvalidSettingsException e) {
      return e.problems().stream().anyMatch(problem -> problem.setting().equals("daemon"));
    }
  }

  private PoolBuilder customized(PoolDefinition definition, PoolBuilder builder) {
    Supplier<TaskContext> capture = TaskContexts.capture(definition);
    if (capture != null) {
      builder.context(capture);
    }
    if (!decorators.get().isEmpty()) {
      builder.decorator(decorator()::decorate);
    }
    customizers.accept(definition.name(), builder);
    return builder;
  }

  TaskDecorator decorator() {
    return new CompositeTaskDecorator(decorators.get());
  }
}
