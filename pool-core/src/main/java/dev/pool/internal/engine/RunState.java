package dev.pool.internal.engine;

import dev.pool.PoolState;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The pool's state, its worker count and its holds, in one word so that they change together. A
 * hold keeps the pool from terminating: each spare thread has one, and so has a shutdown call at
 * work.
 *
 * <pre>
 * RUNNING → SHUTDOWN → TIDYING → TERMINATED
 * RUNNING or SHUTDOWN → STOP → TIDYING → TERMINATED
 * </pre>
 */
@SuppressWarnings("serial") // It is its word, rather than has one, to spare the hot path a load.
final class RunState extends AtomicLong {
  private static final List<PoolState> STATES = List.of(PoolState.values());
  private static final int STATE_SHIFT = 56;
  private static final long COUNTS = (1L << STATE_SHIFT) - 1;
  private static final long HOLD = 1L << Integer.SIZE;
  private static final long STOPPED = bits(PoolState.STOP);

  static int workers(long word) {
    return (int) word;
  }

  static boolean isRunning(long word) {
    return word <= COUNTS;
  }

  static boolean isRunningWithin(long word, int maxWorkers) {
    return isRunning(word) && workers(word) <= maxWorkers;
  }

  static boolean isStopped(long word) {
    return word >= STOPPED;
  }

  @SuppressWarnings("EnumOrdinal") // PoolState promises its order.
  private static long bits(PoolState state) {
    return (long) state.ordinal() << STATE_SHIFT;
  }

  long word() {
    return get();
  }

  PoolState state() {
    return STATES.get((int) (word() >>> STATE_SHIFT));
  }

  int workers() {
    return workers(word());
  }

  boolean isRunning() {
    return isRunning(word());
  }

  boolean isStopped() {
    return isStopped(word());
  }

  boolean changeWorkers(long seen, int by) {
    return compareAndSet(seen, seen + by);
  }

  void removeWorker() {
    decrementAndGet();
  }

  void hold() {
    addAndGet(HOLD);
  }

  void releaseHold() {
    addAndGet(-HOLD);
  }

  /** Moves on to a state, unless the pool is there or beyond. Returns whether it was running. */
  boolean advanceTo(PoolState state) {
    return isRunning(getAndUpdate(seen -> Math.max(seen, bits(state) | (seen & COUNTS))));
  }

  /** Succeeds once, for a pool that is shut down and has neither workers nor holds. */
  boolean beginTidying() {
    long tidying = bits(PoolState.TIDYING);
    return compareAndSet(bits(PoolState.SHUTDOWN), tidying)
        || compareAndSet(bits(PoolState.STOP), tidying);
  }
}
