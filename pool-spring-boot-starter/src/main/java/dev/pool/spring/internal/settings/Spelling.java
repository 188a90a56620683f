package dev.pool.spring.internal.settings;

import static java.util.Comparator.comparingInt;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;

/** Compares words as people type them. */
final class Spelling {
  private static final Pattern SEPARATORS = Pattern.compile("[-_\\s]");

  private Spelling() {}

  /** Returns the form that {@code core-size}, {@code coreSize} and {@code CORE_SIZE} share. */
  static String uniform(String word) {
    return SEPARATORS.matcher(word).replaceAll("").toLowerCase(Locale.ROOT);
  }

  static boolean same(String one, String other) {
    return uniform(one).equals(uniform(other));
  }

  static String dashed(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static String nearest(String typed, Collection<String> words) {
    return words.stream().min(comparingInt(word -> distance(typed, word))).orElseThrow();
  }

  /** Counts the letters to add, drop, replace or swap to get from one word to the other. */
  static int distance(String one, String other) {
    String from = uniform(one);
    String to = uniform(other);
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
