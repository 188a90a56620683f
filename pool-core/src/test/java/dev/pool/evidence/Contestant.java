package dev.pool.evidence;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/** One side of the differential test. */
interface Contestant {
  enum Policy {
    ABORT,
    CALLER_RUNS,
    DISCARD,
    DISCARD_OLDEST
  }

  /** With {@code usersQueue}, our pool gets the same kind of queue as the JDK's. */
  record Setup(
      int core, int max, int capacity, Policy policy, boolean prestart, boolean usersQueue) {}

  record Counts(int threads, int active, int largest, int queued, long completed, long rejected) {}

  interface Maker {
    Contestant make(Setup setup, ThreadFactory threads);
  }

  ExecutorService executor();

  boolean cancel(Future<?> future, boolean interrupt);

  /** Returns the waiting tasks as they were given. */
  List<Runnable> shutdownNow();

  /** Only for a pool that prestarts its core threads. */
  void resize(int core, int max);

  Counts counts();

  /** Returns how many queued tasks have left because their future was cancelled. */
  long withdrawn();
}
