package dev.pool.spring.metrics;

import dev.pool.ThreadPool;
import dev.pool.spring.PoolRegistry;
import dev.pool.spring.internal.RecentTimes;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * Connects the pools to the registries. It is no {@code MeterBinder}, since nobody would call that
 * in an application that has a registry but no Actuator.
 */
final class PoolMeters implements SmartInitializingSingleton {
  private final PoolRegistry pools;
  private final ObjectProvider<MeterRegistry> registries;
  private final RecentTimes recent;

  /** Keeps alive what the meters refer to only weakly. */
  private final List<CountMeters> counts = new ArrayList<>();

  PoolMeters(PoolRegistry pools, ObjectProvider<MeterRegistry> registries, RecentTimes recent) {
    this.recent = recent;
    this.pools = pools;
    this.registries = registries;
  }

  @Override
  public void afterSingletonsInstantiated() {
    // Beside several registries Boot adds a primary one that feeds them all.
    MeterRegistry primary = registries.getIfUnique();
    List<MeterRegistry> targets = primary != null ? List.of(primary) : registries.stream().toList();
    for (ThreadPool pool : pools.pools().values()) {
      for (MeterRegistry registry : targets) {
        counts.add(new CountMeters(pool, registry));
      }
      TimeMeters.attach(pool, targets, recent);
    }
  }
}
