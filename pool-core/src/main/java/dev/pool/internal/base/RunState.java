package dev.pool.internal.base;

import dev.pool.PoolState;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The pool's state, its worker count and its holds, in one word so that they change together. A
 * hold keeps the pool from terminating: each spare thread has one, and so has a shutdown call at
 * work. The settings in force lie beside the word, since whoever reads one reads the other.
 *
 * <pre>
 * RUNNING → SHUTDOWN → TIDYING → TERMINATED
 * RUNNING or SHUTDOWN → STOP → TIDYING → TERMINATED
 * </pre>
 */
@SuppressWarnings("serial") // It is its word, rather than has one, to spare the hot path a load.
public final class RunState extends AtomicLong {
  private static final PoolState[] STATES = PoolState.values();
  private static final int STATE_SHIFT = 56;
  private static final long COUNTS = (1L << STATE_SHIFT) - 1;
  private static final long HOLD = 1L << Integer.SIZE;
  private static final long STOPPED = bits(PoolState.STOP);

  private volatile Config config;

  public RunState(Config config) {
    this.config = config;
  }

  public Config config() {
    return config;
  }

  public void config(Config replacement) {
    config = replacement;
  }

  public static int workers(long word) {
    return (int) word;
  }

  public static boolean isRunning(long word) {
    return word <= COUNTS;
  }

  public static boolean isRunningWithin(long word, int maxWorkers) {
    return isRunning(word) && workers(word) <= maxWorkers;
  }

  public static boolean isStopped(long word) {
    return word >= STOPPED;
  }

  @SuppressWarnings("EnumOrdinal") // PoolState promises its order.
  private static long bits(PoolState state) {
    return (long) state.ordinal() << STATE_SHIFT;
  }

  public long word() {
    return get();
  }

  public PoolState state() {
    return STATES[(int) (word() >>> STATE_SHIFT)];
  }

  public int workers() {
    return workers(word());
  }

  public boolean isRunning() {
    return isRunning(word());
  }

  public boolean isStopped() {
    return isStopped(word());
  }

  public boolean changeWorkers(long seen, int by) {
    return compareAndSet(seen, seen + by);
  }

  public void removeWorker() {
    decrementAndGet();
  }

  public void hold() {
    addAndGet(HOLD);
  }

  public void releaseHold() {
    addAndGet(-HOLD);
  }

  /** Moves on to a state, unless the pool is there or beyond. Returns whether it was running. */
  public boolean advanceTo(PoolState state) {
    while (true) {
      long seen = word();
      if (compareAndSet(seen, Math.max(seen, bits(state) | (seen & COUNTS)))) {
        return isRunning(seen);
      }
    }
  }

  /** Succeeds once, for a pool that is shut down and has neither workers nor holds. */
  public boolean beginTidying() {
    long tidying = bits(PoolState.TIDYING);
    return compareAndSet(bits(PoolState.SHUTDOWN), tidying)
        || compareAndSet(bits(PoolState.STOP), tidying);
  }
}
