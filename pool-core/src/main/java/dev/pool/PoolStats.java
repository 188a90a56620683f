package dev.pool;

import java.util.Map;

/**
 * A pool's counts. They are read one after another, so they add up exactly only at rest.
 *
 * @param poolSize threads alive, without spares
 * @param activeCount threads running a task, without spares
 * @param largestPoolSize the highest pool size so far
 * @param queueSize tasks waiting for a thread, for their key or, on a scheduler, for their time
 * @param queueRemaining how many more tasks may wait; {@link Integer#MAX_VALUE} if unbounded
 * @param timerCount how many of the waiting tasks are timers that are not yet due
 * @param completedCount runs that ended on the pool's threads, failed or not
 * @param failedCount runs that threw or overran the run timeout, on any thread
 * @param rejectedCount tasks that met a full or shut-down pool, whatever the policy then did; a
 *     task that waited for room and got it is not counted
 * @param rescuedCount tasks run on a spare thread because all threads were waiting for the pool
 * @param dropped tasks given up without running, for every reason
 * @param stalled whether tasks wait and none has started for the stall time
 * @param limit the most threads now: the maximum size, or what {@link Growth#ADAPTIVE} has found
 * @param limitReason why the limit is what it is, in words for people, which may change
 */
public record PoolStats(
    int poolSize,
    int activeCount,
    int largestPoolSize,
    int queueSize,
    int queueRemaining,
    int timerCount,
    long completedCount,
    long failedCount,
    long rejectedCount,
    long rescuedCount,
    Map<DropReason, Long> dropped,
    boolean stalled,
    int limit,
    String limitReason) {

  /**
   * Returns how many tasks were accepted so far: those that ran on the pool's threads, run there
   * now, wait, or were dropped after they had waited. Each run of a periodic task counts.
   */
  public long acceptedCount() {
    long droppedLater = droppedCount() - droppedCount(DropReason.DISCARDED);
    return completedCount + activeCount + queueSize + droppedLater;
  }

  /** Returns how many tasks were dropped for this reason. */
  public long droppedCount(DropReason reason) {
    return dropped.getOrDefault(reason, 0L);
  }

  /** Returns how many tasks were dropped for any reason. */
  public long droppedCount() {
    return dropped.values().stream().mapToLong(Long::longValue).sum();
  }
}
