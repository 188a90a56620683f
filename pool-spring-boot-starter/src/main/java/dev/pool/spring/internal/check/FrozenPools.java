package dev.pool.spring.internal.check;

import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolConfigurationException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Spring AOT fixes the bean definitions at build time. This bean remembers the settings that shaped
 * them and stops a start-up whose settings ask for other beans.
 */
public final class FrozenPools {
  FrozenPools(String frozen, ConfigurableEnvironment environment) {
    PoolConfiguration configuration = PoolConfiguration.read(environment);
    String wanted = describe(configuration);
    if (!wanted.equals(frozen)) {
      throw new PoolConfigurationException(
          List.of(
              configuration.problem(
                  "pool",
                  "The beans were defined for %s, but the settings now ask for %s."
                      .formatted(frozen, wanted),
                  "Spring AOT fixes pool names, pool.primary, pool.primary-scheduler and"
                      + " pool.enable-async at build time: build with the same ones as you run with.")));
    }
  }

  public static String describe(PoolConfiguration configuration) {
    List<String> shape = new ArrayList<>();
    configuration.pools().forEach(pool -> shape.add(pool.key()));
    if (configuration.primary() != null) {
      shape.add("pool.primary=" + configuration.primary());
    }
    if (configuration.primaryScheduler() != null) {
      shape.add("pool.primary-scheduler=" + configuration.primaryScheduler());
    }
    if (!configuration.enableAsync()) {
      shape.add("pool.enable-async=false");
    }
    return new TreeSet<>(shape).toString();
  }
}
