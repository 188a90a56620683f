package dev.pool.internal.monitor;

import dev.pool.PoolState;
import dev.pool.RunningTask;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.UserQueue;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.task.Activity;
import dev.pool.internal.worker.IdleWorkers;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Samples the workers' counters, to find stalls and to know how long tasks have run, without a
 * clock read per task.
 */
public final class Sampler {
  /** A task was running at least since this time. */
  private record Run(long phase, long since) {}

  private final RunState runState;
  private final TaskQueue queue;
  private final IdleWorkers idle;
  private final Roster roster;
  private volatile Map<Worker, Run> runs = Map.of();
  private volatile boolean stalled;

  // Only the sampling thread uses these.
  private long stuckSince = Clock.NEVER;
  private long completedBefore;

  public Sampler(RunState runState, TaskQueue queue, IdleWorkers idle, Roster roster) {
    this.runState = runState;
    this.queue = queue;
    this.idle = idle;
    this.roster = roster;
  }

  boolean isStalled() {
    return stalled && runState.state() != PoolState.TERMINATED;
  }

  /** Takes a sample, and returns whether a stall has begun or ended. */
  boolean sample() {
    long now = Clock.now();
    long completed = roster.completed(); // Also counts workers that came and went.
    boolean anyStarted = completed != completedBefore;
    Map<Worker, Run> running = new HashMap<>();
    for (Worker worker : roster.stream().toList()) {
      long phase = worker.phase();
      if (Activity.isRunning(phase)) {
        Run run = runs.get(worker);
        boolean isNew = run == null || run.phase() != phase;
        anyStarted |= isNew;
        running.put(worker, run == null || isNew ? new Run(phase, now) : run);
      }
    }
    runs = running;
    completedBefore = completed;
    // Idle workers beside a user's queue mean that it holds its tasks back, as a DelayQueue does.
    boolean heldBack = queue instanceof UserQueue && (idle.count() > 0 || running.isEmpty());
    boolean waiting = queue.size() > 0 && !heldBack;
    if (anyStarted || !waiting) {
      stuckSince = waiting ? now : Clock.NEVER;
    } else {
      stuckSince = Math.min(stuckSince, now);
    }
    boolean before = stalled;
    stalled = now - stuckSince >= Clock.nanos(runState.config().settings.stallAfter());
    return stalled != before;
  }

  public List<RunningTask> runningTasks() {
    List<RunningTask> tasks = new ArrayList<>();
    long now = Clock.now();
    for (Worker worker : roster.stream().toList()) {
      long phase = worker.phase();
      Thread thread = worker.thread();
      if (Activity.isRunning(phase) && thread != null) {
        Run run = runs.get(worker);
        long nanos = run != null && run.phase() == phase ? Math.max(0, now - run.since()) : 0;
        List<StackTraceElement> stack = List.of(thread.getStackTrace());
        tasks.add(
            new RunningTask(thread.getName(), thread.getState(), Duration.ofNanos(nanos), stack));
      }
    }
    tasks.sort(Comparator.comparing(RunningTask::runningFor).reversed());
    return List.copyOf(tasks);
  }
}
