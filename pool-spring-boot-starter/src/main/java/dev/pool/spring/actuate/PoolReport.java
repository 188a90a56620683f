package dev.pool.spring.actuate;

import dev.pool.DropReason;
import dev.pool.PoolStats;
import dev.pool.RunningTask;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.RecentTimes;
import dev.pool.spring.internal.settings.SettingsView;
import java.util.LinkedHashMap;
import java.util.Map;

/** Describes a pool in plain maps, which every JSON library and its settings write alike. */
final class PoolReport {
  private PoolReport() {}

  static Map<String, Object> summary(ThreadPool pool, RecentTimes times) {
    Map<String, Object> report = new LinkedHashMap<>();
    report.put("name", pool.name());
    report.put("type", pool instanceof ScheduledThreadPool ? "scheduler" : "executor");
    report.put("state", pool.state().name());
    report.put("settings", SettingsView.of(pool.settings()));
    report.put("stats", counts(pool.stats()));
    report.put("recentWait", times.summary(pool, "wait"));
    report.put("recentRun", times.summary(pool, "run"));
    return report;
  }

  static Map<String, Object> detail(ThreadPool pool, RecentTimes times) {
    Map<String, Object> report = summary(pool, times);
    report.put("runningTasks", pool.runningTasks().stream().map(PoolReport::task).toList());
    return report;
  }

  private static Map<String, Object> counts(PoolStats stats) {
    Map<String, Long> dropped = new LinkedHashMap<>();
    for (DropReason reason : DropReason.values()) {
      dropped.put(SettingsView.nameOf(reason), stats.droppedCount(reason));
    }
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("poolSize", stats.poolSize());
    counts.put("limit", stats.limit());
    counts.put("limitReason", stats.limitReason());
    counts.put("activeCount", stats.activeCount());
    counts.put("largestPoolSize", stats.largestPoolSize());
    counts.put("queueSize", stats.queueSize());
    counts.put("queueRemaining", stats.queueRemaining());
    counts.put("timerCount", stats.timerCount());
    counts.put("completedCount", stats.completedCount());
    counts.put("failedCount", stats.failedCount());
    counts.put("rejectedCount", stats.rejectedCount());
    counts.put("rescuedCount", stats.rescuedCount());
    counts.put("droppedCount", stats.droppedCount());
    counts.put("dropped", dropped);
    counts.put("stalled", stats.stalled());
    return counts;
  }

  private static Map<String, Object> task(RunningTask task) {
    Map<String, Object> report = new LinkedHashMap<>();
    report.put("thread", task.threadName());
    report.put("state", task.threadState().name());
    report.put("runningForMillis", task.runningFor().toMillis());
    report.put("stack", task.stack().stream().map(StackTraceElement::toString).toList());
    return report;
  }
}
