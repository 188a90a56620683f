package dev.pool.internal.sizing;

import dev.pool.internal.sizing.Rhythm.Beat;

/**
 * Keeps the size right once it is roughly known. In each cycle the limit swings a little below and
 * above a centre, and the two samples tell how far throughput <b>follows</b> the size: 1 if in
 * proportion, 0 if not at all, less if threads do harm. The centre moves to where it barely does.
 *
 * <p>A pool with fewer runs swings wider, to stand out from chance. Among replicas the small ones
 * therefore gain on the high beat and the large ones lose, which evens out their shares.
 */
final class Swing {
  /** Threads are worth having while throughput follows the size by this much. */
  private static final double WORTH = 0.18;

  /** Above this it plainly follows, and below the next it plainly does not. */
  private static final double PLAINLY = 0.7;

  private static final double HARDLY = 0.1;

  private static final double NARROWEST = 0.1;
  private static final double WIDEST = 0.5;
  private static final double SPAN_PER_CHANCE = 2.5;

  /** The share of the swing above the centre. Too few threads cost more than too many. */
  private static final double ABOVE = 0.35;

  private static final double GAIN = 0.35;
  private static final double MEMORY = 0.65;
  private static final double LONGEST_MOVE = 0.25;
  private static final int FLAT_CYCLES_BEFORE_SEARCH = 5;
  private static final int CYCLES_BELOW_FAILURES = 2;

  private final Bounds bounds;
  private double centre;
  private double span = NARROWEST;

  /** A search ends only near the best size, so the first moves are larger. */
  private double extraGain = 0.5;

  // A moving average over the cycles. It starts high, as the search may have been unlucky.
  private double follows = 0.6;
  private double variance;

  private int flatCycles;

  /** The ceiling, or for a while the size beyond which tasks failed. */
  private int top;

  private int cyclesBelowTop;

  Swing(Bounds bounds, int size) {
    this.bounds = bounds;
    centre = size;
    top = bounds.ceiling();
  }

  void learn(Sample low, Sample high) {
    double chance = low.chanceBeside(high);
    span = clamp(SPAN_PER_CHANCE * chance / Math.sqrt(2), NARROWEST, WIDEST);
    double more = high.size() - low.size();
    if (more <= 0) {
      return;
    }
    if (high.failsMoreThan(low)) {
      double served = low.limit() * Math.exp(high.throughput() - low.throughput());
      top = (int) clamp((double) Math.round(served), low.limit(), high.limit() - 1);
      cyclesBelowTop = CYCLES_BELOW_FAILURES;
      centre = Math.min(centre, top);
      return;
    }
    if (top < bounds.ceiling() && --cyclesBelowTop <= 0) {
      top = cyclesBelowTop == 0 ? top + 1 : bounds.ceiling(); // One thread tries the ice first.
    }
    move(clamp((high.merit() - low.merit()) / more, -1.5, 2), Math.pow(chance / more, 2));
  }

  private void move(double seen, double noise) {
    follows = MEMORY * follows + (1 - MEMORY) * seen;
    variance = MEMORY * MEMORY * variance + (1 - MEMORY) * (1 - MEMORY) * noise;
    boolean flat = follows < HARDLY && seen < PLAINLY && centre > bounds.floor();
    flatCycles = flat ? Math.min(flatCycles + 1, 7) : 0;
    // Needless threads show only faintly, so the way down quickens for as long as nothing is lost.
    double haste = 0.001 * ((1 << flatCycles) - 1);
    double by = (GAIN + extraGain) * span * (seen - WORTH) / (1 + noise) - haste;
    by += 0.1 * Math.max(0, Math.min(seen, follows) - 2 * WORTH); // Plainly too few.
    extraGain *= 0.85;
    centre = clamp(centre * Math.exp(clamp(by, -LONGEST_MOVE, LONGEST_MOVE)), bounds.floor(), top);
  }

  /** Whether the best size seems far above, so that a search would be quicker. */
  boolean wantsMore() {
    return top == bounds.ceiling() && centre < top && plainlyFollows();
  }

  /** Returns a step whose effect stands out from chance. */
  double tellingStep() {
    return Math.min(0.6, 2.5 * span);
  }

  boolean wantsFewer() {
    return flatCycles >= FLAT_CYCLES_BEFORE_SEARCH;
  }

  /** Takes note that the search for which it asked found nothing better. */
  void searchedInVain() {
    follows = Math.min(follows, WORTH);
  }

  private boolean plainlyFollows() {
    return follows > PLAINLY && follows - 1.5 * Math.sqrt(variance) > WORTH;
  }

  private boolean isHeldDown() {
    return bounds.clamp(centre) == top && (top < bounds.ceiling() || follows > PLAINLY);
  }

  /** A pool that is held down has little to learn, and sits out the odd cycles. */
  int size(Beat beat, boolean oddCycle) {
    double above = Math.min(top, centre * Math.exp(ABOVE * span));
    int low = bounds.clamp(above * Math.exp(-span));
    return switch (oddCycle && isHeldDown() ? Beat.REST : beat) {
      case LOW -> Math.min(low, bounds.clamp(top - 1));
      case HIGH -> Math.min(top, Math.max(low + 1, bounds.clamp(above)));
      case VERDICT, REST -> bounds.clamp(centre);
    };
  }

  Reason reason() {
    if (top < bounds.ceiling()) {
      return Reason.FAILURES;
    }
    return centre > 0.95 * top && follows > 2 * WORTH ? Reason.CEILING : Reason.ENOUGH;
  }

  private static double clamp(double value, double least, double most) {
    return Math.max(least, Math.min(most, value));
  }
}
