package dev.pool.spring.internal;

import static dev.pool.spring.internal.TimeRing.PLACES;
import static dev.pool.spring.internal.TimeRing.STRETCH;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TimeRingTest {
  private final TimeRing ring = new TimeRing();

  @Test
  void keepsTheLatestTimes() {
    assertThat(ring.times()).isEmpty();
    ring.accept(0);
    assertThat(ring.times()).containsExactly(0L);

    LongStream.range(1, 2_000).forEach(ring);

    assertThat(ring.times().sorted().toArray())
        .isEqualTo(LongStream.range(2_000 - PLACES, 2_000).toArray());
  }

  @Test
  void timeOfAThreadThatHasEndedIsShownAndThenReplaced() throws InterruptedException {
    ring.accept(1);
    Thread other = new Thread(() -> ring.accept(1_000));
    other.start();
    other.join();
    assertThat(ring.times()).containsExactlyInAnyOrder(1L, 1_000L);

    LongStream.generate(() -> 2).limit(PLACES + STRETCH).forEach(ring);

    assertThat(ring.times()).containsOnly(2L);
  }
}
