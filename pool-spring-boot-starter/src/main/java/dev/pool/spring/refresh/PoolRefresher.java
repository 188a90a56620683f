package dev.pool.spring.refresh;

import dev.pool.FrameworkAccess;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.managed.ManagedPools;
import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolDefinition;
import dev.pool.spring.internal.settings.SettingsView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.SmartApplicationListener;

/** Reads the properties again after a refresh, checks all of them, and only then changes pools. */
final class PoolRefresher implements SmartApplicationListener {
  /** Matched by name, so that the starter does not depend on Spring Cloud. */
  static final String EVENT =
      "org.springframework.cloud.context.environment.EnvironmentChangeEvent";

  private static final Log LOG = LogFactory.getLog(PoolRefresher.class);

  private final ManagedPools pools;
  private final ConfigurableApplicationContext context;

  /** By pool, the definition that an earlier refresh applied. */
  private final Map<String, PoolDefinition> applied = new HashMap<>();

  private record Change(ThreadPool pool, PoolDefinition definition, PoolBuilder builder) {}

  PoolRefresher(ManagedPools pools, ConfigurableApplicationContext context) {
    this.pools = pools;
    this.context = context;
  }

  @Override
  public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
    return type.getName().equals(EVENT);
  }

  @Override
  public synchronized void onApplicationEvent(ApplicationEvent event) {
    PoolConfiguration wanted;
    List<Change> changes;
    try {
      wanted = PoolConfiguration.read(context.getEnvironment());
      wanted.resolveBeans(context);
      changes = checkedChanges(wanted);
    } catch (RuntimeException invalid) {
      // Not thrown on: that would keep the application's other listeners from their refresh.
      LOG.error("The refresh changed no pool, and a restart would fail. " + invalid.getMessage());
      LOG.debug("The refused refresh:", invalid);
      return;
    }
    changes.forEach(this::apply);
    List<String> restartKeys = wanted.restartKeys(pools.configuration());
    if (!restartKeys.isEmpty()) {
      LOG.warn("These changes need a restart: " + String.join(", ", restartKeys) + ".");
    }
  }

  /** Leaves out pools whose properties are the same, so that what an operator tuned there stays. */
  private List<Change> checkedChanges(PoolConfiguration wanted) {
    List<Change> changes = new ArrayList<>();
    for (PoolDefinition started : pools.configuration().pools()) {
      ThreadPool pool = pools.built().get(started.name());
      PoolDefinition definition = wanted.counterpartOf(started).orElse(null);
      if (pool != null
          && definition != null
          && definition.differsLiveFrom(applied.getOrDefault(pool.name(), started))) {
        PoolBuilder builder = pools.builders().builderFor(definition);
        // The properties are valid on their own, but a customizer may contradict them.
        FrameworkAccess.check(builder, definition.scheduler());
        changes.add(new Change(pool, definition, builder));
      }
    }
    return changes;
  }

  private void apply(Change change) {
    ThreadPool pool = change.pool();
    PoolSettings before = pool.settings();
    pool.reconfigure(live -> FrameworkAccess.adopt(live, change.builder()));
    applied.put(pool.name(), change.definition());
    LOG.info(SettingsView.tuned(pool.name(), "by a refresh", before, pool.settings()));
  }
}
