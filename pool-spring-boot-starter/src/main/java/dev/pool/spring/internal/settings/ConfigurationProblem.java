package dev.pool.spring.internal.settings;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One mistake in an application's pool configuration.
 *
 * @param key the property, or whatever else is at fault
 * @param origin where it was written, such as a file and line, if that is known
 * @param cause what is wrong, as a sentence
 * @param fix what to do about it, as a sentence
 */
public record ConfigurationProblem(String key, @Nullable String origin, String cause, String fix)
    implements Serializable {

  @Override
  public String toString() {
    return key + (origin == null ? "" : " (" + origin + ")") + ": " + cause + " " + fix;
  }
}
