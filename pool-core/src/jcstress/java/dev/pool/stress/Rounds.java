package dev.pool.stress;

import dev.pool.ThreadPool;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Plays a race between one actor and a pool's own thread, many times for one sample.
 *
 * <p>jcstress counts one processor for each actor, and would give that of the pool's thread to
 * another JVM. So the second actor of these tests only {@linkplain #sitOut sits out}.
 */
final class Rounds {
  static final String FINE = "fine";

  private static final int PER_SAMPLE = 200;

  private final Semaphore over = new Semaphore(0);

  /** Returns the first outcome that is not {@link #FINE}, and shuts the pool down. */
  String play(ThreadPool pool, Supplier<String> round) {
    return play(pool, round, () -> FINE);
  }

  /** The same, with one more check after the last round. */
  String play(ThreadPool pool, Supplier<String> round, Supplier<String> atRest) {
    try {
      for (int i = 0; i < PER_SAMPLE; i++) {
        String outcome = round.get();
        if (!outcome.equals(FINE)) {
          return outcome;
        }
      }
      return atRest.get();
    } catch (RuntimeException | AssertionError e) {
      // An actor that throws skips its later samples, for which the other would sit out for ever.
      return e.toString();
    } finally {
      pool.shutdownNow();
      over.release();
    }
  }

  void sitOut() {
    over.acquireUninterruptibly();
  }
}
