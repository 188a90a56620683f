package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.MINUTES;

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
    OwnJvm.run(folder, MemoryLoad.class, load, "-Xmx64m", "-XX:+ExitOnOutOfMemoryError");
  }
}
