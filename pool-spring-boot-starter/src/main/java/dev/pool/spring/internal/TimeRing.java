package dev.pool.spring.internal;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The last few hundred times that any threads have noted. A thread takes a stretch of places at
 * once, or each time would cost it a cache line that another worker has just written.
 *
 * <p>Two threads that share a cursor may overwrite each other's time, which a sample can bear.
 */
final class TimeRing implements LongConsumer {
  static final int PLACES = 512;
  static final int STRETCH = 32;

  private static final int CURSORS = 64;
  private static final int INTS_PER_CACHE_LINE = 16;

  /** Each time is kept plus one, so that 0 is an empty place. */
  private final AtomicLongArray kept = new AtomicLongArray(PLACES);

  /** By thread, its next place; at the start of a stretch, it has none. */
  private final AtomicIntegerArray cursors = new AtomicIntegerArray(CURSORS * INTS_PER_CACHE_LINE);

  private final AtomicInteger taken = new AtomicInteger();

  @Override
  public void accept(long nanos) {
    int cursor = (int) (Thread.currentThread().getId() % CURSORS) * INTS_PER_CACHE_LINE;
    int place = cursors.getPlain(cursor);
    if (place % STRETCH == 0) {
      place = Math.floorMod(taken.getAndAdd(STRETCH), PLACES);
    }
    kept.setOpaque(place, nanos + 1);
    cursors.setPlain(cursor, place + 1);
  }

  LongStream times() {
    return IntStream.range(0, PLACES).mapToLong(place -> kept.get(place) - 1).filter(t -> t >= 0);
  }
}
