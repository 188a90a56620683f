package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs out of real heap and real stack, in a JVM that has never used a pool. */
@Timeout(value = 10, unit = MINUTES)
class ExhaustionTest {
  @TempDir Path folder;

  @ParameterizedTest(name = "{0}")
  @EnumSource
  void survivesAFullHeap(FullHeap load) throws Exception {
    // Past its overhead limit a collector refuses memory even after it has freed the heap, which
    // would fail the scenario's own checks.
    OwnJvm.run(folder, FullHeap.class, load, "-Xmx32m", "-XX:-UseGCOverheadLimit");
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource
  void survivesAFullStack(FullStack load) throws Exception {
    OwnJvm.run(folder, FullStack.class, load, "-Xss256k");
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"-Xint", "-XX:TieredStopAtLevel=1", "-Xbatch"})
  void headroomHoldsHoweverTheCodeIsRun(String mode) throws Exception {
    OwnJvm.run(folder, FullStack.class, FullStack.CANCEL_TIMER, "-Xss256k", mode);
  }
}
