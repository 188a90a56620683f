package dev.pool.spring.internal.check;

import dev.pool.spring.internal.context.TaskContexts;
import dev.pool.spring.internal.defaults.BootBean;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import dev.pool.spring.internal.settings.ContextMode;
import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Finds {@code pool.*} settings that are valid alone but wrong in this application. */
public final class EnvironmentCheck {
  private static final String VIRTUAL_THREADS = "spring.threads.virtual.enabled";

  /** The settings of the executor or scheduler that a primary pool replaces. */
  private static final List<String> REPLACED =
      List.of("pool", "simple", "shutdown", "thread-name-prefix");

  private final PoolConfiguration configuration;
  private final Binder binder;
  private final List<ConfigurationProblem> problems = new ArrayList<>();

  private EnvironmentCheck(PoolConfiguration configuration, Environment environment) {
    this.configuration = configuration;
    this.binder = Binder.get(environment);
  }

  public static List<ConfigurationProblem> run(
      PoolConfiguration configuration, Environment environment) {
    EnvironmentCheck check = new EnvironmentCheck(configuration, environment);
    configuration.pools().forEach(check::checkContext);
    for (BootBean boots : BootBean.values()) {
      String primary = boots.primary(configuration);
      if (primary != null) {
        check.checkPrimary(boots, primary);
      }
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

  private void checkPrimary(BootBean boots, String name) {
    List<String> pools = boots.pools(configuration);
    if (!pools.contains(name)) {
      refuse(
          boots.primaryKey,
          "No %1$s is named '%2$s'. The %1$ss are %3$s.".formatted(boots.kind, name, pools),
          "Use one of these names, or add the pool under pool." + boots.kind + "s.");
    } else if (!name.equals(boots.successor(configuration))) {
      refuse(
          boots.primaryKey,
          "It is '%s', but the pool '%s' takes the place of Spring Boot's %s by its name."
              .formatted(name, boots.beanName, boots.kind),
          "Remove " + boots.primaryKey + ", or rename that pool.");
    } else {
      configuration.pools().stream()
          .filter(pool -> pool.name().equals(name))
          .forEach(pool -> checkReplacedSettings(boots, pool));
    }
  }

  private void checkReplacedSettings(BootBean boots, PoolDefinition primary) {
    String reason = "because %s replaces Spring Boot's %s.".formatted(boots.primaryKey, boots.kind);
    for (String key :
        REPLACED.stream().flatMap(name -> keysUnder(boots.settingsPrefix + name)).toList()) {
      refuse(
          key,
          "It would stop acting, " + reason,
          "Remove it and set its counterpart under %s, or remove %s."
              .formatted(primary.key(), boots.primaryKey));
    }
    if (primary.virtualThreads() == null
        && binder.bind(VIRTUAL_THREADS, Boolean.class).orElse(false)) {
      refuse(
          VIRTUAL_THREADS,
          "It would stop acting on %s methods, %s"
              .formatted(primary.scheduler() ? "@Scheduled" : "@Async", reason),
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
