package dev.pool.spring.internal.settings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionException;

/** Turns text into the values of settings, and values into text that reads back the same. */
final class Values {
  /** The text for a deadline that is switched off. */
  static final String NONE = "none";

  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+");
  private static final Pattern TIME = Pattern.compile("(?i)\\+?\\d+(ns|us|ms|s|m|h|d)");
  private static final Pattern ZERO = Pattern.compile("0+");

  private Values() {}

  /** Text that is no value of the wanted type. Its message is the cause. */
  static final class BadValueException extends Exception {
    private static final long serialVersionUID = 1;

    final String fix;

    BadValueException(String cause, String fix) {
      super(cause);
      this.fix = fix;
    }

    String reason() {
      return requireNonNull(getMessage());
    }
  }

  /** Takes text even where YAML has made a number of it: 4.7 would convert to the integer 4. */
  static <T> T parse(String text, Class<T> type) throws BadValueException {
    if (type == Duration.class && NUMBER.matcher(text).matches() && !ZERO.matcher(text).matches()) {
      throw new BadValueException(
          "The unit is missing in '" + text + "'.",
          "Write " + text + "s for seconds or " + text + "ms for milliseconds.");
    }
    try {
      return requireNonNull(ApplicationConversionService.getSharedInstance().convert(text, type));
    } catch (ConversionException e) {
      if (type == Integer.class && NUMBER.matcher(text).matches()) {
        throw text.startsWith("-")
            ? new BadValueException("'" + text + "' is too small.", "Use zero or more.")
            : new BadValueException(
                "'" + text + "' is too large.", "Use at most " + Integer.MAX_VALUE + ".");
      }
      if (type == Duration.class && TIME.matcher(text).matches()) {
        throw new BadValueException("'" + text + "' is too large.", "Use a shorter time.");
      }
      throw new BadValueException(
          "'" + text + "' is not a valid value.", "Use " + examples(type) + ".");
    }
  }

  private static String examples(Class<?> type) {
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .map(constant -> Spelling.dashed((Enum<?>) constant))
          .collect(joining(" or "));
    }
    if (type == Duration.class) {
      return "a whole number and its unit, such as 500ms, 30s, 5m or 1h, or the form PT1M30S";
    }
    return type == Boolean.class ? "true or false" : "a whole number in digits only, such as 1000";
  }

  /** Keeps numbers and booleans, and writes anything else as in a settings file. */
  static Object display(Object value) {
    if (value instanceof Duration time) {
      if (time.toNanosPart() == 0) {
        return time.toSeconds() + "s";
      }
      boolean wholeMillis = time.toNanosPart() % 1_000_000 == 0 && time.toDays() == 0;
      return wholeMillis ? time.toMillis() + "ms" : time.toString();
    }
    if (value instanceof Enum<?> constant) {
      return Spelling.dashed(constant);
    }
    return value instanceof Integer || value instanceof Boolean ? value : value.toString();
  }
}
