package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each {@link MemoryLoad} in a JVM of its own, whose heap is too small for a leak. */
class MemoryTest {
  @ParameterizedTest(name = "{0}")
  @EnumSource
  @Timeout(value = 10, unit = MINUTES)
  void fitsIn64Megabytes(MemoryLoad load, @TempDir Path folder) throws Exception {
    Path output = folder.resolve("output.txt");
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                MemoryLoad.class.getName(),
                load.name())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(jvm.waitFor()).as("%s", Files.readString(output)).isZero();
    } finally {
      jvm.destroyForcibly();
    }
  }
}
