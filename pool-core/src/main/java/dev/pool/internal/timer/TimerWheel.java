package dev.pool.internal.timer;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Alarms in exact due order, with constant time to add and remove one. Not thread-safe.
 *
 * <p>Time is cut into ticks, written as digits in base 64. An alarm lies in the bucket named by the
 * highest digit in which its tick differs from the cursor, so far alarms stay unsorted in wide
 * buckets. When time reaches a bucket, the cursor moves to its start and its alarms spread into
 * narrower ones. Only the alarms of the cursor's own tick are sorted, in a heap. Most timers are
 * cancelled long before that.
 */
final class TimerWheel<A extends Entry & Alarm> {
  private static final int TICK_BITS = 12;
  private static final int DIGIT_BITS = 6;
  private static final int DIGITS = 1 << DIGIT_BITS;
  private static final int LEVELS = 9;

  private final AlarmHeap<A> current = new AlarmHeap<>();
  private final List<@Nullable Bucket<A>> buckets =
      new ArrayList<>(Collections.nCopies(LEVELS * DIGITS, null));

  /** For each level, one bit per bucket that exists. */
  private final long[] inUse = new long[LEVELS];

  private long cursor;

  /** Counts all alarms but those that are still to be spread. */
  private int placed;

  /** The bucket that the cursor has reached, if an error has kept it from being emptied. */
  private @Nullable Bucket<A> spreading;

  int size() {
    return placed + (spreading == null ? 0 : spreading.size());
  }

  void add(A alarm) {
    int number = bucketNumber(alarm);
    Bucket<A> bucket = bucket(number);
    if (bucket == null) {
      bucket = new Bucket<>(number);
      buckets.set(number, bucket);
      inUse[number / DIGITS] |= 1L << (number % DIGITS);
    }
    bucket.add(alarm);
    placed++;
  }

  /** Worked out and not stored: writing a reference into a million old alarms is slow under G1. */
  private int bucketNumber(A alarm) {
    long tick = alarm.dueAt() >>> TICK_BITS;
    if (tick <= cursor) {
      return current.number;
    }
    int level = (Long.SIZE - 1 - Long.numberOfLeadingZeros(tick ^ cursor)) / DIGIT_BITS;
    return level * DIGITS + ((int) (tick >>> (level * DIGIT_BITS)) & (DIGITS - 1));
  }

  private @Nullable Bucket<A> bucket(int number) {
    return number < 0 ? current : buckets.get(number);
  }

  boolean remove(A alarm) {
    if (spreading != null && spreading.holds(alarm)) {
      spreading.remove(alarm);
      return true;
    }
    Bucket<A> bucket = bucket(bucketNumber(alarm));
    if (bucket == null || !bucket.holds(alarm)) {
      return false;
    }
    bucket.remove(alarm);
    placed--;
    return true;
  }

  /** Returns the first alarm, if it is due. */
  @Nullable A firstDue(long now) {
    spread();
    while (current.size() == 0) {
      Bucket<A> bucket = firstBucket();
      if (bucket == null || startOf(bucket) > now >>> TICK_BITS) {
        return null;
      }
      cursor = startOf(bucket);
      retire(bucket);
      placed -= bucket.size();
      spreading = bucket;
      spread();
    }
    A first = current.get(0);
    return first.dueAt() <= now ? first : null;
  }

  private void spread() {
    if (spreading != null) {
      spreading.moveTo(this);
      spreading = null;
    }
  }

  /** Returns a time before which no alarm is due. */
  long nextDue() {
    spread();
    if (current.size() > 0) {
      return current.get(0).dueAt();
    }
    Bucket<A> bucket = firstBucket();
    return bucket == null ? Clock.NEVER : bucket.earliest;
  }

  /** Returns the earliest bucket that holds an alarm, and retires the empty ones before it. */
  private @Nullable Bucket<A> firstBucket() {
    for (int level = 0; level < LEVELS; level++) {
      while (inUse[level] != 0) {
        int digit = Long.numberOfTrailingZeros(inUse[level]);
        Bucket<A> bucket = requireNonNull(buckets.get(level * DIGITS + digit));
        if (bucket.size() > 0) {
          return bucket;
        }
        retire(bucket);
      }
    }
    return null;
  }

  private void retire(Bucket<A> bucket) {
    buckets.set(bucket.number, null);
    inUse[bucket.number / DIGITS] &= ~(1L << (bucket.number % DIGITS));
  }

  private long startOf(Bucket<A> bucket) {
    int shift = bucket.number / DIGITS * DIGIT_BITS;
    long higherDigits = cursor >>> shift >>> DIGIT_BITS << DIGIT_BITS;
    return (higherDigits | (bucket.number % DIGITS)) << shift;
  }

  /** Returns all alarms, in no order. */
  List<A> snapshot() {
    List<A> all = new ArrayList<>(size());
    copy(spreading, all);
    copy(current, all);
    buckets.forEach(bucket -> copy(bucket, all));
    return all;
  }

  private void copy(@Nullable Bucket<A> bucket, List<A> all) {
    for (int slot = 0; bucket != null && slot < bucket.size(); slot++) {
      all.add(bucket.get(slot));
    }
  }
}
