package dev.pool.internal.sizing;

/**
 * Finds the size at which more threads stop giving more throughput. It swings the limit around a
 * centre, in slots of the wall clock, and moves the centre up if throughput follows.
 */
final class Controller {
  private static final long SLOT = 1L << 27;
  private static final double SWING = 1.15;

  private final int floor;
  private final int ceiling;
  private double centre;
  private int limit;
  private Reading start = new Reading(0, 0, 0, 0, 0, false);
  private double highRate;
  private int highLimit;

  Controller(int floor, int ceiling, int limit) {
    this.floor = floor;
    this.ceiling = ceiling;
    this.limit = limit;
    centre = limit;
  }

  /** Takes a reading, and returns the limit from now on. */
  int next(Reading now) {
    double rate =
        (double) (now.ended() - now.failed() - start.ended() + start.failed())
            / (now.nanos() - start.nanos());
    start = now;
    if (!now.wanted() || now.busy() < limit) {
      highRate = 0;
    } else if (now.wallNanos() / SLOT % 2 == 0) {
      if (highRate > 0 && rate > 0 && highLimit > limit) {
        double follows = Math.log(highRate / rate) / Math.log((double) highLimit / limit);
        centre = Math.max(floor, Math.min(ceiling, follows > 0.4 ? centre * 1.3 : centre / 1.3));
      }
      limit = (int) Math.min(ceiling, Math.ceil(centre * SWING));
    } else {
      highRate = rate;
      highLimit = limit;
      limit = (int) Math.max(floor, centre / SWING);
    }
    return limit;
  }

  /** Returns how long after the last reading it wants the next. */
  long pause() {
    return SLOT - start.wallNanos() % SLOT;
  }

  String reason() {
    return "trying " + limit + " threads";
  }
}
