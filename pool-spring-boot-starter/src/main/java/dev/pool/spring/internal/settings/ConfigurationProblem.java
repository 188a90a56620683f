package dev.pool.spring.internal.settings;

import java.io.Serializable;
import java.lang.reflect.Method;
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

  /** Makes a problem with an annotation, given as it is written, on a method. */
  public static ConfigurationProblem onMethod(
      String annotation, Method method, String cause, String fix) {
    return new ConfigurationProblem(
        keyOf(annotation, method), method.getDeclaringClass().getName(), cause, fix);
  }

  /** Returns a key such as {@code @Async on Billing.charge}. */
  public static String keyOf(String annotation, Method method) {
    return annotation
        + " on "
        + method.getDeclaringClass().getSimpleName()
        + "."
        + method.getName();
  }

  @Override
  public String toString() {
    return key + (origin == null ? "" : " (" + origin + ")") + ": " + cause + " " + fix;
  }
}
