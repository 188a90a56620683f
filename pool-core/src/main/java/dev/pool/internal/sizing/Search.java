package dev.pool.internal.sizing;

import org.jspecify.annotations.Nullable;

/**
 * Finds the rough size quickly. It steps away from the best size so far, with steps that grow to a
 * doubling while they pay. After one that does not, it closes in with ever smaller ones.
 *
 * <p>A small replica among many gains from every step up, at the others' cost. So the search is
 * <b>wary</b>: it steps up only when the others do, on the high beat of the {@link Rhythm}, until
 * one such step has clearly left its tasks as quick as they were.
 */
final class Search {
  static final double DOUBLING = Math.log(2);

  /** A step down pays if the throughput follows the size by less than this. */
  private static final double FALL = 0.35;

  /** Below this size a doubling adds too few runs to tell anything, so it goes straight here. */
  private static final int LEAST_DOUBLED = 8;

  private static final Rise STRICT = new Rise(0.65, 0.3);
  private static final Rise LENIENT = new Rise(0.4, 0.6);

  /**
   * When a step up pays.
   *
   * @param follows by how much the throughput must follow the size
   * @param slowdown by how much runs may be longer than the shortest of this search
   */
  private record Rise(double follows, double slowdown) {}

  private final Bounds bounds;
  private final long waryUpToNanos;
  private final int start;
  private @Nullable Sample best;
  private Rise rise = STRICT;
  private double shortest = Double.MAX_VALUE;
  private double step;
  private boolean mayTurn;
  private boolean closing;
  private boolean alone;
  private int size;

  /**
   * The first sample, at {@code size}, is the one to beat, and the step's sign gives the way. With
   * tasks longer than {@code waryUpToNanos} it does not wait for the beat, which would take long.
   */
  Search(Bounds bounds, int size, double step, long waryUpToNanos) {
    this.bounds = bounds;
    this.size = size;
    this.step = step;
    this.waryUpToNanos = waryUpToNanos;
    start = size;
    mayTurn = Math.abs(step) >= DOUBLING;
  }

  /** Takes a sample at {@link #size}, and returns whether the search goes on. */
  boolean judge(Sample sample, boolean highBeatIsNext) {
    Sample base = best;
    boolean goesOn = true;
    if (base == null || base.limit() == size) {
      base = sample;
      if (sample.runNanos() > (double) waryUpToNanos || !sample.standing()) {
        alone = true;
        rise = LENIENT;
      }
    } else if (pays(sample, base)) {
      double slower = sample.length() - base.length() + sample.chanceBeside(base);
      alone |= step > 0 && slower < (1 - STRICT.follows) * (sample.size() - base.size());
      base = sample;
      goesOn = goOn(base);
    } else {
      goesOn = turnOrCloseIn(base);
    }
    while (goesOn && bounds.step(base.limit(), step) == base.limit()) {
      goesOn = mayTurn && turnOrCloseIn(base);
    }
    best = base;
    shortest = Math.min(shortest, base.length() + 2 * Math.sqrt(base.variance()));
    boolean waits = isWary() && !(highBeatIsNext && base.limit() == size);
    int least = step >= DOUBLING ? bounds.clamp(LEAST_DOUBLED) : 0;
    size = goesOn && !waits ? Math.max(least, bounds.step(base.limit(), step)) : base.limit();
    return goesOn;
  }

  private boolean pays(Sample sample, Sample base) {
    double more = sample.size() - base.size();
    // Among few runs chance looms large. More threads bring more runs, so doubt favours them.
    double doubt = 1.5 * Math.max(0, sample.chanceBeside(base) - 0.12);
    if (sample.fruitless()) {
      return false;
    }
    if (more < 0) {
      return sample.throughput() - base.throughput() - doubt / 4 > FALL * more;
    }
    return sample.merit() - base.merit() + doubt > rise.follows * more
        && sample.length() - shortest - doubt < rise.slowdown;
  }

  private boolean goOn(Sample base) {
    if (closing) {
      return closeIn(base);
    }
    mayTurn = false;
    step = Math.max(-DOUBLING, Math.min(DOUBLING, 2 * step));
    return true;
  }

  private boolean turnOrCloseIn(Sample base) {
    if (mayTurn) {
      mayTurn = false;
      step = -step;
      return true;
    }
    return (alone || base.limit() != start) && closeIn(base);
  }

  /** Halves the step, and returns whether its effect would still stand out from chance. */
  private boolean closeIn(Sample base) {
    step /= 2;
    closing = true;
    mayTurn = true;
    double least = Math.max(DOUBLING / 6, Math.min(DOUBLING / 3, 3 * Math.sqrt(base.variance())));
    return Math.abs(step) > least;
  }

  boolean isWary() {
    return step > 0 && !alone;
  }

  /** Whether {@link #size} is on trial against another. */
  boolean isTrying() {
    return best != null && best.limit() != size;
  }

  /** Returns the size to sample next, or the best one once the search has ended. */
  int size() {
    return size;
  }

  /** Returns by how many threads that differs from the first. */
  int moved() {
    return size - start;
  }
}
