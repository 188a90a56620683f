package dev.pool.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the wheel against a sorted set, with delays and leaps of every order of magnitude. */
class TimerWheelTest {
  private static final int MOVES = 5_000;

  private final TimerWheel<Bell> wheel = new TimerWheel<>();
  private final NavigableSet<Bell> model =
      new TreeSet<>(Comparator.comparingLong(Bell::dueAt).thenComparingInt(bell -> bell.serial));
  private final List<Bell> everAdded = new ArrayList<>();

  static LongStream seeds() {
    return LongStream.range(0, 40);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void givesAlarmsInDueOrderAndNeverEarly(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int delayBits = random.nextInt(8, Long.SIZE);
    long now = span(random, 62);
    for (int move = 0; move < MOVES; move++) {
      switch (everAdded.isEmpty() ? 0 : random.nextInt(10)) {
        case 0, 1, 2 -> add(Clock.after(now, span(random, delayBits)));
        case 3 -> add(random.nextInt(20) == 0 ? Clock.NEVER : anyBell(random).dueAt());
        case 4, 5 -> remove(anyBell(random));
        case 6 -> now = Clock.after(now, span(random, delayBits - 6));
        case 7 -> now = approachNextDue(now, random.nextInt(2));
        default -> pollDue(now);
      }
      assertThat(wheel.size()).isEqualTo(model.size());
      if (!model.isEmpty()) {
        assertThat(wheel.nextDue()).isLessThanOrEqualTo(model.first().dueAt());
      }
    }
    assertThat(wheel.snapshot()).hasSameSizeAs(model).allMatch(model::contains);
    while (!model.isEmpty()) {
      pollDue(Clock.NEVER);
    }
    assertThat(wheel.nextDue()).isEqualTo(Clock.NEVER);
  }

  /** Returns a time whose number of bits is random too. */
  private static long span(SplittableRandom random, int mostBits) {
    return random.nextLong() >>> (Long.SIZE - random.nextInt(1, mostBits + 1));
  }

  private Bell anyBell(SplittableRandom random) {
    return everAdded.get(everAdded.size() - 1 - random.nextInt(Math.min(everAdded.size(), 200)));
  }

  private long approachNextDue(long now, int nanosShort) {
    boolean comes = !model.isEmpty() && model.first().dueAt() != Clock.NEVER;
    return comes ? Math.max(now, model.first().dueAt() - nanosShort) : now;
  }

  private void add(long dueAt) {
    Bell bell = new Bell(dueAt, everAdded.size());
    everAdded.add(bell);
    model.add(bell);
    wheel.add(bell);
  }

  private void remove(Bell bell) {
    assertThat(wheel.remove(bell)).isEqualTo(model.remove(bell));
  }

  private void pollDue(long now) {
    Bell due = model.isEmpty() || model.first().dueAt() > now ? null : model.pollFirst();
    assertThat(wheel.firstDue(now)).isSameAs(due);
    assertThat(due == null || wheel.remove(due)).isTrue();
    if (due == null && now != Clock.NEVER) {
      assertThat(wheel.nextDue()).as("when the timer thread would wake").isGreaterThan(now);
    }
  }

  private static final class Bell extends Entry implements Alarm {
    private final long dueAt;
    private final int serial;
    private long arrival;

    Bell(long dueAt, int serial) {
      this.dueAt = dueAt;
      this.serial = serial;
      this.arrival = serial;
    }

    @Override
    public long dueAt() {
      return dueAt;
    }

    @Override
    public long arrival() {
      return arrival;
    }

    @Override
    public void arrival(long number) {
      arrival = number;
    }
  }
}
