package dev.pool.internal.sizing;

import dev.pool.internal.sizing.Rhythm.Beat;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Finds the size beyond which more threads give no more throughput. Counts go in and a limit comes
 * out; it has no thread and no clock.
 *
 * <p>Nothing about one task tells useful waiting from waiting for a connection, so it experiments.
 * Each {@link Slot} of time has one limit and yields a {@link Sample}, if tasks waited in it. A
 * {@link Search} finds the rough size, and then a {@link Swing} keeps it right. A search begins
 * again when a sample contradicts the recent ones, or when the swing finds itself far off.
 */
final class Controller {
  /** Other replicas' searches can double the length of a run, so a new load must do more. */
  private static final double NEW_LOAD = 0.85;

  /** A smaller change only starts a search downwards, which can set off no race. */
  private static final double CHANGED_LOAD = 0.2;

  private static final double SMALL_STEP = Search.DOUBLING / 2;

  /** With longer tasks, a search for a new load does not wait for other replicas. */
  private static final long WARY_NANOS_AT_FIRST = 150_000_000;

  private static final long WARY_NANOS_LATER = 70_000_000;
  private static final long ALWAYS_WARY = Long.MAX_VALUE;

  private static final double SILENCE_NANOS = 1e9;
  private static final double TINY_NANOS = 5_000;
  private static final int MOST_FOR_TINY_TASKS = 8;
  private static final int REMEMBERED = 8;
  private static final int OVERRIPE_ROUNDS = 18;
  private static final int LEAST_PATIENCE = 3;
  private static final int MOST_PATIENCE = 200;

  private final Bounds bounds;
  private final Deque<Sample> recent = new ArrayDeque<>();
  private int limit;
  private Reason reason = Reason.UNNEEDED;

  // While there is a search, it sets the limit. A swing outlasts a search that it asked for.
  private @Nullable Search search;
  private @Nullable Swing swing;

  private Reading last;
  private boolean lastWasSkipped;
  private Rhythm rhythm = Rhythm.QUICKEST;
  private Slot slot;
  private long slotEnd;
  private long silentSince;
  private double runNanos;

  // Bursts keep no rhythm to swing in. After so many samples of them, it searches up or down.
  private int patience = LEAST_PATIENCE;
  private int burstSamples;
  private double burstStep = -SMALL_STEP;

  Controller(Bounds bounds, int limit, Reading first) {
    this.bounds = bounds;
    this.limit = limit;
    search = new Search(bounds, limit, Search.DOUBLING, WARY_NANOS_AT_FIRST);
    last = first;
    silentSince = first.nanos();
    slot = new Slot(limit, first.busy());
    slotEnd = rhythm.end(first);
  }

  /** Takes a reading, and returns the limit from now on. */
  int next(Reading now) {
    // After a pause of the JVM or of the readings, the gap says nothing about the load.
    lastWasSkipped = !lastWasSkipped && now.nanos() - last.nanos() > 4 * pause();
    if (!lastWasSkipped) {
      slot.add(last, now, limit);
    }
    creepIfSilent(now);
    last = now;
    boolean overripe = slot.rounds() >= OVERRIPE_ROUNDS && !rhythm.equals(Rhythm.QUICKEST);
    if (now.nanos() >= slotEnd || overripe) {
      if (!slot.isEmpty() && endSlot()) {
        slot = new Slot(limit, now.busy());
      }
      slotEnd = rhythm.end(now);
    }
    return limit;
  }

  /** Long tasks and a service that hangs look alike: threads help the one, and harm the other. */
  private void creepIfSilent(Reading now) {
    if (now.ended() != last.ended() || !now.wanted() || !last.wanted()) {
      silentSince = now.nanos();
    } else if ((double) (now.nanos() - silentSince) >= Math.max(SILENCE_NANOS, 2 * runNanos)) {
      silentSince = now.nanos();
      limit = bounds.clamp(limit + 1.0);
      reason = Reason.SILENCE;
    }
  }

  /** Returns false if the slot has to go on. */
  private boolean endSlot() {
    if (!slot.wasPressed()) {
      reason = Reason.UNNEEDED;
      return true;
    }
    Sample sample = slot.sample();
    if (slot.isTelling() && endedBySpecialCase(sample)) {
      return true;
    }
    // Too few runs are news too.
    if ((slot.isTelling() || slot.hasOutlasted(runNanos)) && contradicts(sample, NEW_LOAD)) {
      if (!bounds.isLow(limit) && sample.runNanos() > 2 * recent.getFirst().runNanos()) {
        limit = bounds.step(limit, -Search.DOUBLING); // In a collapse, every sample takes long.
      }
      // A load that changes again during the search for it is most likely other replicas.
      startOver(swing == null && slot.isTelling() ? ALWAYS_WARY : WARY_NANOS_LATER);
      return true;
    }
    Search searching = search;
    boolean planned =
        searching == null || (searching.isWary() && 2 * sample.runNanos() <= rhythm.slotNanos());
    if (planned ? !slot.isTelling() : !slot.isRipe()) {
      return false;
    }
    runNanos = sample.runNanos();
    if (searching != null) {
      seek(searching, sample);
    } else if (swing == null || contradicts(sample, CHANGED_LOAD)) {
      beginSearch(-SMALL_STEP, ALWAYS_WARY);
    } else {
      hold(swing, sample);
    }
    return true;
  }

  private boolean endedBySpecialCase(Sample sample) {
    if (sample.fruitless() && (search == null || !search.isTrying())) {
      limit = bounds.step(limit, -SMALL_STEP);
      startOver(WARY_NANOS_LATER);
      reason = Reason.ALL_FAIL;
    } else if (sample.runNanos() < TINY_NANOS) {
      limit = Math.min(limit, bounds.clamp(MOST_FOR_TINY_TASKS));
      startOver(WARY_NANOS_LATER);
      reason = Reason.TINY_TASKS;
    } else if (limit > 1.05 * slot.limit) {
      startOver(WARY_NANOS_LATER); // It crept up meanwhile, so the sample is of no one size.
    } else {
      return false;
    }
    runNanos = sample.runNanos();
    return true;
  }

  private boolean contradicts(Sample sample, double least) {
    return recent.stream().anyMatch(earlier -> sample.contradicts(earlier, least));
  }

  private void startOver(long waryUpToNanos) {
    recent.clear();
    swing = null;
    patience = LEAST_PATIENCE;
    beginSearch(bounds.isLow(limit) ? Search.DOUBLING : -Search.DOUBLING, waryUpToNanos);
  }

  private Search beginSearch(double step, long waryUpToNanos) {
    rhythm = Rhythm.QUICKEST;
    reason = Reason.SEARCHING;
    burstSamples = 0;
    Bounds within = step == -SMALL_STEP ? new Bounds(bounds.floor(), limit) : bounds;
    search = new Search(within, limit, step, waryUpToNanos);
    return search;
  }

  private void seek(Search searching, Sample sample) {
    remember(sample);
    Rhythm shared = Rhythm.forTasksOf(sample.runNanos(), last.wallNanos());
    boolean goesOn = searching.judge(sample, shared.beat(last.wallNanos()) == Beat.HIGH);
    limit = searching.size();
    if (goesOn) {
      rhythm = searching.isWary() ? shared : Rhythm.QUICKEST;
      reason = Reason.SEARCHING;
      return;
    }
    search = null;
    Sample best = recent.stream().reduce(sample, (a, b) -> b.limit() == limit ? b : a);
    recent.clear();
    recent.add(best);
    rhythm = Rhythm.forTasksOf(best.runNanos(), last.wallNanos());
    if (swing == null || searching.moved() != 0) {
      swing = new Swing(bounds, limit);
      // A size that did harm under a backlog would do so again in the next burst.
      patience = searching.moved() < 0 && sample.standing() ? MOST_PATIENCE : LEAST_PATIENCE;
    } else {
      swing.searchedInVain();
      limit = swing.size(Beat.REST, false);
      patience = Math.min(MOST_PATIENCE, 2 * patience);
    }
    reason = limit == bounds.ceiling() && searching.moved() > 0 ? Reason.CEILING : swing.reason();
  }

  private void hold(Swing swinging, Sample sample) {
    Beat beat = rhythm.beat(last.wallNanos());
    if (beat == Beat.VERDICT) {
      swinging.learn(recent.getLast(), sample);
    }
    double step = searchStep(swinging, sample, beat);
    if (step != 0 && bounds.step(limit, step) != limit) {
      seek(beginSearch(step, ALWAYS_WARY), sample);
      return;
    }
    remember(sample);
    double length = recent.stream().mapToDouble(Sample::length).sum() / recent.size();
    rhythm = Rhythm.forTasksOf(Math.exp(length), last.wallNanos());
    Beat next = sample.standing() ? rhythm.beat(last.wallNanos()) : Beat.REST;
    limit = swinging.size(next, rhythm.isOddCycle(last.wallNanos()));
    reason = swinging.reason();
  }

  /** Returns the first step of the search that is due, or 0. */
  private double searchStep(Swing swinging, Sample sample, Beat beat) {
    if (!sample.standing()) {
      if (++burstSamples < patience) {
        return 0;
      }
      burstSamples = 0;
      burstStep = -burstStep;
      return burstStep;
    }
    if (beat == Beat.HIGH && swinging.wantsMore()) {
      return Math.max(SMALL_STEP, swinging.tellingStep());
    }
    return beat == Beat.VERDICT && swinging.wantsFewer() ? -SMALL_STEP : 0;
  }

  private void remember(Sample sample) {
    recent.addLast(sample);
    if (recent.size() > REMEMBERED) {
      recent.removeFirst();
    }
  }

  /** Returns how long after the last reading it wants the next. */
  long pause() {
    return rhythm.betweenReadings();
  }

  Reason reason() {
    return reason;
  }
}
