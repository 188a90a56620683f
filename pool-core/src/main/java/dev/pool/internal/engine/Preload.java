package dev.pool.internal.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pool.PoolSettings;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Loads and initializes the pool's classes, and the JDK's that they name, before the first pool is
 * used. Loading needs heap and much stack, so it must not fall between two steps of a protocol; and
 * a class whose initializer has failed once stays broken for the life of the JVM.
 */
final class Preload {
  private static final String OURS = PoolSettings.class.getPackageName().replace('.', '/') + "/";

  /** A class file spells out each class that it uses, so no list here can fall behind. */
  private static final Pattern CLASS_NAME = Pattern.compile("(?:java/|" + OURS + ")[\\w/$]+");

  private static volatile boolean done;

  private Preload() {}

  static void once() {
    if (!done) {
      Set<String> seen = new HashSet<>();
      Deque<String> open = new ArrayDeque<>(List.of(OURS + "ScheduledThreadPool"));
      for (String name = open.poll(); name != null; name = open.poll()) {
        if (seen.add(name)) {
          load(name, open);
        }
      }
      done = true;
    }
  }

  private static void load(String name, Deque<String> open) {
    // A native image has no class files, and loads nothing later either.
    try (InputStream file =
        name.startsWith(OURS) ? Preload.class.getResourceAsStream("/" + name + ".class") : null) {
      if (file != null) {
        Matcher names = CLASS_NAME.matcher(new String(file.readAllBytes(), ISO_8859_1));
        while (names.find()) {
          open.add(names.group());
        }
      }
      Class.forName(name.replace('/', '.'));
    } catch (ClassNotFoundException | IOException notAClass) {
      // It is loaded on first use then.
    }
  }
}
