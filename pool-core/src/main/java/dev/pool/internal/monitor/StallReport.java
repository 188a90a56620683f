package dev.pool.internal.monitor;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.pool.PoolStats;
import dev.pool.RunningTask;
import dev.pool.internal.base.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** The text of a stall report: the counts, then the busy threads grouped by stack. */
final class StallReport {
  private static final int MOST_GROUPS = 10;
  private static final int MOST_NAMES = 5;
  private static final int MOST_FRAMES = 40;

  private StallReport() {}

  /** The tasks come longest first. */
  static String write(String headline, PoolStats stats, List<RunningTask> tasks) {
    StringBuilder text = new StringBuilder();
    text.append(
        "%s (waiting: %d, busy threads: %d of %d, completed: %d, rejected: %d)."
            .formatted(
                headline,
                stats.queueSize() - stats.timerCount(),
                stats.activeCount(),
                stats.poolSize(),
                stats.completedCount(),
                stats.rejectedCount()));
    List<List<RunningTask>> groups =
        tasks.stream()
            .collect(groupingBy(RunningTask::stack, LinkedHashMap::new, toList()))
            .values()
            .stream()
            .sorted(Comparator.comparingInt(group -> -group.size()))
            .toList();
    groups.stream().limit(MOST_GROUPS).forEach(group -> describe(group, text));
    if (groups.size() > MOST_GROUPS) {
      text.append("\n... and ").append(groups.size() - MOST_GROUPS).append(" more stacks");
    }
    return text.toString();
  }

  private static void describe(List<RunningTask> group, StringBuilder text) {
    RunningTask longest = group.get(0);
    String names =
        group.stream().limit(MOST_NAMES).map(RunningTask::threadName).collect(joining(", "));
    text.append(
        "\n%d %s (%s%s), %s, the longest for at least %s:"
            .formatted(
                group.size(),
                group.size() == 1 ? "thread" : "threads",
                names,
                group.size() > MOST_NAMES ? ", ..." : "",
                longest.threadState(),
                Durations.format(Duration.ofMillis(longest.runningFor().toMillis()))));
    longest.stack().stream()
        .limit(MOST_FRAMES)
        .forEach(frame -> text.append("\n\tat ").append(frame));
  }
}
