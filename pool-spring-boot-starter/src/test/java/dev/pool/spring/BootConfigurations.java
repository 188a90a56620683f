package dev.pool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.util.ClassUtils;

/**
 * Finds auto-configurations by simple name, since the two Boot lines keep them in other packages.
 */
public final class BootConfigurations {
  private BootConfigurations() {}

  public static AutoConfigurations named(String... simpleNames) {
    List<String> wanted = List.of(simpleNames);
    Class<?>[] found =
        ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(name -> wanted.contains(ClassUtils.getShortName(name)))
            .map(name -> ClassUtils.resolveClassName(name, null))
            .toArray(Class<?>[]::new);
    assertThat(found).extracting(Class::getSimpleName).containsAll(wanted);
    return AutoConfigurations.of(found);
  }
}
