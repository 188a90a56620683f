package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Drops that the user did not ask for are logged, without flooding the log. */
class DropLogTest extends PoolFixture {
  @ParameterizedTest
  @CsvSource({"true, discard", "false, evict|oldest"})
  void floodOfDropsGivesFewLinesThatNameTheReason(boolean newest, String reason) throws Exception {
    ThreadPool pool =
        start(
            builder(1, 1)
                .rejectionPolicy(
                    newest ? RejectionPolicy.discard() : RejectionPolicy.discardOldest()));
    occupy(pool);

    upTo(1_001).forEach(i -> pool.execute(NOTHING));

    eventually(() -> assertThat(log.warnings()).isNotEmpty());
    drain(pool);
    assertThat(pool.stats().droppedCount()).isEqualTo(1_000);
    assertThat(log.lines()).hasSizeLessThan(10).first().asString().containsPattern("(?i)" + reason);
  }

  @Test
  void expiryIsLogged() {
    ThreadPool pool = start(builder(1, 1).queueTimeout(SHORT));
    occupy(pool);
    pool.execute(NOTHING);
    eventually(
        () ->
            assertThat(log.warnings())
                .singleElement()
                .asString()
                .containsPattern("(?i)expire|queue-timeout"));
  }

  @Test
  void oneNoisyPoolDoesNotSilenceAnother() {
    for (String poolName : List.of(name + "a", name + "b")) {
      ThreadPool pool =
          start(
              ThreadPool.builder(poolName)
                  .coreSize(1)
                  .queueCapacity(0)
                  .rejectionPolicy(RejectionPolicy.discard()));
      occupy(pool);
      pool.execute(NOTHING);
      eventually(() -> assertThat(log.warnings()).anyMatch(line -> line.contains(poolName)));
    }
  }

  @Test
  void cancelsAndShutdownAreCountedButNotLogged() throws Exception {
    ThreadPool pool = start(1, 5);
    occupy(pool);
    pool.submit(NOTHING).cancel(false);
    pool.execute(NOTHING);
    pool.shutdownNow();

    awaitTerminated(pool);

    assertThat(pool.stats().droppedCount()).isEqualTo(2);
    assertThat(log.lines()).isEmpty();
  }
}
