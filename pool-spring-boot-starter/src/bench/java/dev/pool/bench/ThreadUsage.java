package dev.pool.bench;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * What all Java threads together have used since a moment. The process's own CPU clock ticks only
 * every 10 ms, which is more than a slow trickle uses in a whole iteration.
 */
final class ThreadUsage {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** JMH's own, which wakes to end the iteration. */
  private static final long MAIN_THREAD =
      Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> thread.getName().equals("main"))
          .findAny()
          .orElseThrow()
          .getId();

  private final LongUnaryOperator counter;
  private final Map<Long, Long> atStart = new HashMap<>();
  private final long startedBefore = THREADS.getTotalStartedThreadCount();

  private ThreadUsage(LongUnaryOperator counter) {
    this.counter = counter;
    for (long thread : threads()) {
      atStart.put(thread, counter.applyAsLong(thread));
    }
  }

  static ThreadUsage cpuNanos() {
    return new ThreadUsage(THREADS::getThreadCpuTime);
  }

  /** As {@link #cpuNanos}, without the thread that does the measuring. */
  static ThreadUsage cpuNanosOfOthers() {
    long self = Thread.currentThread().getId();
    return new ThreadUsage(thread -> thread == self ? 0 : THREADS.getThreadCpuTime(thread));
  }

  static ThreadUsage allocatedBytes() {
    return new ThreadUsage(THREADS::getThreadAllocatedBytes);
  }

  long sinceStart() {
    long unseen = THREADS.getTotalStartedThreadCount() - startedBefore;
    long used = 0;
    for (long thread : threads()) {
      used += Math.max(0, counter.applyAsLong(thread) - atStart.getOrDefault(thread, 0L));
      unseen -= atStart.containsKey(thread) ? 0 : 1;
    }
    if (unseen > 0) {
      throw new IllegalStateException(unseen + " threads came and went, so their use is unknown");
    }
    return used;
  }

  private static long[] threads() {
    return Arrays.stream(THREADS.getAllThreadIds()).filter(id -> id != MAIN_THREAD).toArray();
  }
}
