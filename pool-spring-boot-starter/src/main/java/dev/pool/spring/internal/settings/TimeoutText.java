package dev.pool.spring.internal.settings;

import dev.pool.spring.internal.settings.Values.BadValueException;
import java.time.Duration;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a timeout that is written outside the settings by the settings' rules. */
public final class TimeoutText {
  private TimeoutText() {}

  /** Returns null for no timeout, and after it has told of a mistake's cause and fix. */
  public static @Nullable Duration parse(String text, BiConsumer<String, String> mistakes) {
    if (text.isBlank() || text.strip().equalsIgnoreCase(Values.NONE)) {
      return null;
    }
    try {
      Duration timeout = Values.parse(text.strip(), Duration.class);
      if (timeout.compareTo(Duration.ZERO) > 0) {
        return timeout;
      }
      mistakes.accept("'" + text + "' leaves no time.", "Use a time above zero, or none.");
    } catch (BadValueException e) {
      mistakes.accept(e.reason(), e.fix);
    }
    return null;
  }
}
