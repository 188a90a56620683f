package dev.pool.spring;

import dev.pool.spring.settings.ConfigurationProblem;
import dev.pool.spring.settings.ContextMode;
import dev.pool.spring.settings.PoolConfiguration;
import dev.pool.spring.settings.PoolDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Finds {@code pool.*} settings that are valid alone but wrong in this application. */
final class EnvironmentCheck {
  private static final String PRIMARY = "pool.primary";
  private static final String VIRTUAL_THREADS = "spring.threads.virtual.enabled";

  /** The settings of the executor that {@code pool.primary} replaces. */
  private static final List<String> REPLACED =
      Stream.of("pool", "simple", "shutdown", "thread-name-prefix")
          .map(name -> "spring.task.execution." + name)
          .toList();

  private final PoolConfiguration configuration;
  private final Binder binder;
  private final List<ConfigurationProblem> problems = new ArrayList<>();

  private EnvironmentCheck(PoolConfiguration configuration, Environment environment) {
    this.configuration = configuration;
    this.binder = Binder.get(environment);
  }

  static List<ConfigurationProblem> run(PoolConfiguration configuration, Environment environment) {
    EnvironmentCheck check = new EnvironmentCheck(configuration, environment);
    configuration.pools().forEach(check::checkContext);
    String primary = configuration.primary();
    if (primary != null) {
      check.checkPrimary(primary);
    }
    return check.problems;
  }

  private void checkContext(PoolDefinition pool) {
    if (pool.context() == ContextMode.ALL && !TaskContexts.HAS_PROPAGATION) {
      refuse(
          pool.key() + ".context",
          "It is 'all', but Micrometer's context propagation is not on the class path.",
          "Add the dependency io.micrometer:context-propagation, or use 'mdc'.");
    }
  }

  private void checkPrimary(String name) {
    List<PoolDefinition> executors =
        configuration.pools().stream().filter(pool -> !pool.scheduler()).toList();
    PoolDefinition primary =
        executors.stream().filter(pool -> pool.name().equals(name)).findFirst().orElse(null);
    if (primary == null) {
      refuse(
          PRIMARY,
          "No executor is named '%s'. The executors are %s."
              .formatted(name, executors.stream().map(PoolDefinition::name).toList()),
          "Use one of these names, or add the pool under pool.executors.");
      return;
    }
    for (String key : REPLACED.stream().flatMap(this::keysUnder).toList()) {
      refuse(
          key,
          "It would stop acting, because pool.primary replaces Spring Boot's executor.",
          "Remove it and set its counterpart under " + primary.key() + ", or remove pool.primary.");
    }
    if (primary.virtualThreads() == null
        && binder.bind(VIRTUAL_THREADS, Boolean.class).orElse(false)) {
      refuse(
          VIRTUAL_THREADS,
          "It would stop acting on @Async methods, because pool.primary replaces Spring Boot's executor.",
          "Set " + primary.key() + ".virtual-threads to true or false.");
    }
  }

  private Stream<String> keysUnder(String prefix) {
    if (binder.bind(prefix, String.class).isBound()) {
      return Stream.of(prefix);
    }
    return binder
        .bind(prefix, Bindable.mapOf(String.class, String.class))
        .orElse(Map.of())
        .keySet()
        .stream()
        .map(name -> prefix + "." + name);
  }

  private void refuse(String key, String cause, String fix) {
    problems.add(configuration.problem(key, cause, fix));
  }
}
