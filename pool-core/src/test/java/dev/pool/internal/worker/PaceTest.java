package dev.pool.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The verdicts on a simulated machine of 64 processors, whose workers take turns evenly. */
class PaceTest {
  private long taken;
  private long now = 1_000_000_000;
  private final Pace pace = new Pace(() -> taken, () -> now, 64);
  private final Pace.Sample worker = new Pace.Sample();
  private final Pace.Sample lookout = new Pace.Sample();

  /** Lets each of so many workers run one sample's tasks, and asks one if it is in the way. */
  private boolean isInTheWayAfterSample(int workers, long taskNanos) {
    taken += 64L * workers;
    now += 64 * taskNanos;
    return pace.isInTheWay(worker);
  }

  /** Returns how many naps of a lookout pass before it takes a task, up to ten. */
  private int napsBeside(int workers, long taskNanos) {
    pace.start(lookout);
    long nap = 50_000;
    int naps = -1;
    for (; nap > 0 && naps < 10; naps++) {
      taken += nap * workers / taskNanos;
      now += nap;
      nap = pace.nap(lookout, workers, true, false);
    }
    return naps;
  }

  @Test
  void sixtyFourWorkersOnTasksOfFiveMicrosecondsAreNoCrowd() {
    // One task leaves the queue every 78 ns. A trial, once in 8 ms, is the only doubt.
    long asides = IntStream.range(0, 1_000).filter(i -> isInTheWayAfterSample(64, 5_000)).count();
    assertThat(asides).isEqualTo(1_000 * 64 * 5 / 8_000);
  }

  @Test
  void workerOnTrialIsBackOnceTheTrialEnds() {
    isInTheWayAfterSample(64, 5_000);
    assertThat(isInTheWayAfterSample(64, 5_000)).isTrue();
    long began = now;
    napsBeside(63, 5_000);
    assertThat(now - began).isLessThan(2_400_000);
  }

  @Test
  void lookoutJoinsManyWorkersOnLongerTasksWhileAProcessorIsFree() {
    isInTheWayAfterSample(48, 5_000);
    assertThat(napsBeside(48, 5_000)).isZero();
  }

  @Test
  void twoWorkersOnTinyTasksAreACrowd() {
    isInTheWayAfterSample(2, 150);
    assertThat(IntStream.range(0, 100)).allMatch(i -> isInTheWayAfterSample(2, 150));
  }

  @Test
  void lookoutLeavesTinyTasksToOneWorker() {
    assertThat(isInTheWayAfterSample(1, 20)).isFalse();
    assertThat(napsBeside(1, 20)).isEqualTo(10);
  }

  @Test
  void lookoutGivesNoBenefitOfDoubtToAWorkerThatIsBlocked() {
    napsBeside(1, 20);
    pace.start(lookout);
    assertThat(pace.nap(lookout, 1, true, true)).isPositive();
    pace.start(lookout);
    assertThat(pace.nap(lookout, 1, true, false)).isZero();
  }
}
