package dev.pool.spring.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pool.FrameworkAccess;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

/** Loads text through Boot's own loaders. Earlier sources take precedence. */
final class Sources {
  private Sources() {}

  static PropertySource<?> yaml(String text) {
    return load(new YamlPropertySourceLoader(), "application.yml", text);
  }

  static PropertySource<?> properties(String... lines) {
    return load(
        new PropertiesPropertySourceLoader(), "application.properties", String.join("\n", lines));
  }

  static PropertySource<?> variable(String name, String value) {
    return new SystemEnvironmentPropertySource("systemEnvironment", Map.of(name, value));
  }

  static PoolConfiguration read(PropertySource<?>... sources) {
    MockEnvironment environment = new MockEnvironment();
    for (PropertySource<?> source : sources) {
      environment.getPropertySources().addLast(source);
    }
    return PoolConfiguration.read(environment);
  }

  static List<ConfigurationProblem> problems(PropertySource<?>... sources) {
    PoolConfigurationException refused =
        catchThrowableOfType(PoolConfigurationException.class, () -> read(sources));
    return refused == null ? List.of() : refused.problems();
  }

  /** Returns the settings of the only pool. */
  static PoolSettings settings(PropertySource<?>... sources) {
    List<PoolDefinition> pools = read(sources).pools();
    if (pools.size() != 1) {
      throw new AssertionError("Pools: " + pools.stream().map(PoolDefinition::name).toList());
    }
    PoolBuilder builder = pools.get(0).builder(new DefaultListableBeanFactory());
    return FrameworkAccess.check(builder, pools.get(0).scheduler());
  }

  private static PropertySource<?> load(PropertySourceLoader loader, String file, String text) {
    try {
      return loader.load(file, new ByteArrayResource(text.getBytes(UTF_8), file)).get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
