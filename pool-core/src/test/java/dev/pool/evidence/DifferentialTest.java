package dev.pool.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The same seeded scripts must read the same on our classes and on the JDK's. */
@ExtendWith(QuietLog.class)
@Timeout(600)
class DifferentialTest {
  @Test
  void poolBehavesAsThreadPoolExecutorButForTheListedDifferences() throws InterruptedException {
    compare(
        300,
        seed -> new PoolScript(seed, JdkContestant::new).play(),
        seed -> new PoolScript(seed, OurContestant::new).play());
  }

  @Test
  void futureBehavesAsFutureTask() throws InterruptedException {
    compare(3_000, FutureScript::playOnFutureTask, FutureScript::playOnPoolFutureTask);
  }

  private static void compare(
      int scripts, LongFunction<List<String>> jdk, LongFunction<List<String>> ours)
      throws InterruptedException {
    for (long next = 0; next < scripts; next++) {
      long seed = next;
      Watchdog.run(
          () -> "the script of seed " + seed, () -> assertSame(ours.apply(seed), jdk.apply(seed)));
    }
  }

  private static void assertSame(List<String> ours, List<String> jdk) {
    for (int line = 0; line < Math.min(ours.size(), jdk.size()); line++) {
      List<String> before = jdk.subList(0, line);
      assertThat(ours.get(line)).as(() -> String.join("\n", before)).isEqualTo(jdk.get(line));
    }
    assertThat(ours).hasSameSizeAs(jdk);
  }
}
