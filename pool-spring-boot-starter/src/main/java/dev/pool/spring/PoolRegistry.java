package dev.pool.spring;

import dev.pool.FrameworkAccess;
import dev.pool.InvalidSettingsException;
import dev.pool.PoolBuilder;
import dev.pool.TaskContext;
import dev.pool.ThreadPool;
import dev.pool.spring.settings.PoolConfiguration;
import dev.pool.spring.settings.PoolDefinition;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.util.function.SingletonSupplier;

/** The executors and schedulers that this application context made from {@code pool.*}. */
public final class PoolRegistry {
  private final ConfigurableApplicationContext context;
  private final PoolConfiguration configuration;
  private final Map<String, ManagedPool> managed = new LinkedHashMap<>();
  private final Supplier<List<TaskDecorator>> decorators;

  PoolRegistry(ConfigurableApplicationContext context) {
    this.context = context;
    this.configuration = PoolConfiguration.read(context.getEnvironment());
    this.decorators =
        SingletonSupplier.of(
            () -> context.getBeanProvider(TaskDecorator.class).orderedStream().toList());
    for (PoolDefinition definition : ParentPools.notShared(context, configuration)) {
      managed.put(definition.name(), new ManagedPool(definition, this));
    }
  }

  /**
   * Returns the pools by name, without those shared with a parent context. Each stays the same
   * object for the life of the context.
   */
  public Map<String, ThreadPool> pools() {
    Map<String, ThreadPool> pools = new LinkedHashMap<>();
    managed.forEach((name, pool) -> pools.put(name, pool.get()));
    return Collections.unmodifiableMap(pools);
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
    context
        .getBeanProvider(PoolCustomizer.class)
        .orderedStream()
        .forEach(customizer -> customizer.customize(definition.name(), builder));
    return builder;
  }

  TaskDecorator decorator() {
    return new CompositeTaskDecorator(decorators.get());
  }

  /** Returns the properties as they were at start-up. */
  public PoolConfiguration configuration() {
    return configuration;
  }

  ConfigurableApplicationContext context() {
    return context;
  }

  Collection<ManagedPool> managed() {
    return managed.values();
  }

  ManagedPool managed(String name) {
    ManagedPool pool = managed.get(name);
    if (pool == null) {
      throw new IllegalStateException("Pool '" + name + "' is not configured under pool.*.");
    }
    return pool;
  }
}
