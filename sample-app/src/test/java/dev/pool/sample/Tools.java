package dev.pool.sample;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Programs that CI has and a developer's machine may lack. */
final class Tools {
  private Tools() {}

  /** Finds a program on the PATH. Without it the test is skipped, or fails in CI. */
  static Path find(String program) {
    Optional<Path> found =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
            .map(folder -> Path.of(folder, program))
            .filter(Files::isExecutable)
            .findFirst();
    String missing = program + " is not on the PATH";
    assumeTrue(found.isPresent() || System.getenv("REQUIRE_TEST_TOOLS") != null, missing);
    return found.orElseThrow(() -> new AssertionError(missing));
  }
}
