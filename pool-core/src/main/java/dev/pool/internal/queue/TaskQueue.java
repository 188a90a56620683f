package dev.pool.internal.queue;

import dev.pool.internal.sync.Entry;
import java.util.Comparator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that wait for a thread. A task that waits elsewhere, behind its key, holds a reserved
 * place so that it counts against the capacity.
 *
 * <p>An {@code overdraft} is how far one call may exceed the capacity. It lets a newcomer replace
 * an evicted task in a queue that was shrunk below its length.
 *
 * <p>A call that adds may throw for want of memory, and has then changed nothing. Taking, removing,
 * counting and closing allocate nothing.
 */
public interface TaskQueue {
  /** The capacity of a queue without limit. */
  int UNBOUNDED = -1;

  /** What {@link #reserve} returns when it refuses. */
  long REFUSED = -1;

  /** A waiting task and its rank for eviction. */
  record Candidate(Runnable task, int priority, long ticket) {
    public static final Comparator<Candidate> EVICTION_ORDER =
        Comparator.comparingInt(Candidate::priority).thenComparingLong(Candidate::ticket);
  }

  /** Adds a task, unless the queue is full or closed. */
  boolean offer(Runnable task, int overdraft);

  /** Takes a place without filling it. Returns a ticket that grows with arrival, or REFUSED. */
  long reserve(int overdraft);

  /** Gives a reserved place back. */
  void release();

  /** The same for a task that a worker takes, which is {@link #progress}. */
  default void releaseToRun() {
    release();
  }

  /** Adds a task that was accepted earlier, even if the queue is full or closed. */
  void append(Runnable task, boolean intoReservedPlace);

  @Nullable Runnable poll();

  /** Whether a task is here to be polled; reserved places do not count. */
  boolean hasTask();

  /**
   * Removes a task and frees its place at once. A task that is no {@link Entry} is searched for.
   */
  boolean remove(Runnable task);

  /** Puts an accepted job in the place of another, unless that is no longer here. */
  <J extends Entry & Runnable> boolean replace(J old, J heir);

  /** Whether this entry is here. */
  boolean holds(Entry entry);

  /** Returns the first task that matches, and leaves it in place. */
  @Nullable Runnable find(Predicate<Runnable> test);

  /** Returns the oldest task of the lowest priority, and leaves it in place. */
  @Nullable Candidate nextToEvict();

  /** What {@link #exchangeOldest} has done. */
  enum Exchange {
    NOTHING,
    /** The task is in, and a thread has taken the oldest just before it would have gone. */
    ADDED,
    EVICTED
  }

  /**
   * A shortcut that a queue may offer: if it is full, and the next to evict is no {@link Entry} and
   * passes the test, adds a task and forgets that one.
   */
  default Exchange exchangeOldest(Runnable task, Predicate<Runnable> mayGo) {
    return Exchange.NOTHING;
  }

  /**
   * Returns tasks plus reserved places. While tasks come and go it may fall short, never exceed.
   */
  int size();

  /** Returns a cheap, rough count of the tasks taken so far. */
  long progress();

  void setCapacity(int capacity);

  /** Makes every later offer and reservation fail. */
  void close();

  boolean isClosed();
}
