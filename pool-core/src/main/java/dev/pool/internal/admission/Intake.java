package dev.pool.internal.admission;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.internal.base.RunState;
import dev.pool.internal.lending.Families;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Headroom;
import dev.pool.internal.task.Batch;
import dev.pool.internal.task.Child;
import dev.pool.internal.task.Envelopes;
import dev.pool.internal.task.FanOut;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.RunnableJob;
import dev.pool.internal.task.TaskOptions;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.IdleWorkers;

/** The way into a pool. A call that throws has accepted nothing. */
public final class Intake implements Batch.Gate, FanOut.Gate {
  private final RunState runState;
  private final TaskQueue queue;
  private final IdleWorkers idle;
  private final Envelopes envelopes;
  private final Backlog backlog;
  private final Placement placement;
  private final Overflow overflow;
  private final Families families;

  public Intake(
      RunState runState,
      TaskQueue queue,
      IdleWorkers idle,
      Envelopes envelopes,
      Backlog backlog,
      Placement placement,
      Overflow overflow,
      Families families) {
    this.runState = runState;
    this.queue = queue;
    this.idle = idle;
    this.envelopes = envelopes;
    this.backlog = backlog;
    this.placement = placement;
    this.overflow = overflow;
    this.families = families;
  }

  /** The shortest way in, for a bare task and a pool that has its threads. */
  public void execute(Runnable task) {
    Headroom.require();
    if (runState.workers() < runState.config().queuesBareTasksFrom || task instanceof Job) {
      execute(task, TaskOptions.NONE);
      return;
    }
    Child child = families.childFor(task);
    Runnable queued = child == null ? task : child;
    if (!queue.offer(queued, 0) || (!idle.wakeOne() && !placement.keepsQueued(queued))) {
      overflow.handle(queued);
    }
    families.admitted(child);
  }

  public void execute(Runnable task, TaskOptions options) {
    // A job that already has an owner is wrapped, so that every owned job in a queue is its pool's.
    if (Envelopes.isNeeded(runState.config(), options)
        || !backlog.takesBareTasks()
        || Tasks.isOwned(task)) {
      submit(new RunnableJob(task), options, FOREVER);
    } else {
      Headroom.require();
      Child child = families.childFor(task);
      admit(child == null ? task : child.queued());
      families.admitted(child);
    }
  }

  @Override
  public void submit(Job<?> job, TaskOptions options, long patience) {
    Headroom.require();
    prepare(job, options);
    enter(job, Way.BY_POLICY, patience);
  }

  /** Admits a prepared job unless the pool is full. It asks no policy, and can be called again. */
  @Override
  public boolean offer(Job<?> job) {
    Headroom.require();
    return enter(job, Way.IF_ROOM, 0);
  }

  /** Admits a prepared job as the block policy would, whatever the pool's policy is. */
  @Override
  public void awaitRoom(Job<?> job, long patience) {
    Headroom.require();
    enter(job, Way.WHEN_ROOM, patience);
  }

  private enum Way {
    BY_POLICY,
    IF_ROOM,
    WHEN_ROOM
  }

  private boolean enter(Job<?> job, Way way, long patience) {
    boolean refused = true;
    Child child;
    try {
      child = families.childFor(job);
      envelopes.beginWait(job);
      if (!backlog.admit(job, 0, false) && !overflow.findsRoom(job)) {
        if (way == Way.IF_ROOM) {
          refused = false;
          return false;
        }
        overflow.askPolicy(job, way == Way.WHEN_ROOM, patience);
      }
      refused = false;
    } finally {
      if (refused) {
        Tasks.disown(job);
      }
    }
    Tasks.queued(job);
    families.admitted(child);
    return true;
  }

  /** Makes a job the pool's own, and gives it its context. */
  @Override
  public void prepare(Job<?> job, TaskOptions options) {
    Throwable failure = envelopes.prepare(job, options);
    if (failure != null) {
      throw overflow.refusal("its context or decorator threw.", failure);
    }
  }

  /** Finds a task a place or lets the policy decide. */
  public void admit(Runnable task) {
    if (!backlog.admit(task, 0, false)) {
      overflow.handle(task);
    }
  }

  /** Whether the pool has stopped accepting, which the queue knows just before the state does. */
  @Override
  public boolean isClosed() {
    return queue.isClosed();
  }
}
