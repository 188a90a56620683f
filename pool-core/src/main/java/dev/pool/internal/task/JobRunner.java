package dev.pool.internal.task;

import dev.pool.TaskContext;
import dev.pool.internal.base.Failures;
import dev.pool.internal.base.Hooks;
import dev.pool.internal.base.Listeners;
import dev.pool.internal.sync.Clock;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Runs one task with all that surrounds it. Nothing gets out, whoever throws it. */
public final class JobRunner {
  private final Owner owner;
  private final Failures failures;
  private final Listeners listeners;
  private final Deadlines deadlines;

  public JobRunner(Owner owner, Failures failures, Listeners listeners, Deadlines deadlines) {
    this.owner = owner;
    this.failures = failures;
    this.listeners = listeners;
    this.deadlines = deadlines;
  }

  public void runOnWorker(Runnable queued, Activity worker) {
    if (queued instanceof Job<?> job && job.owner == owner) {
      worker.descendFrom(job.envelope == null ? null : job.envelope.family);
      run(job, worker);
      worker.becomeFree();
      return;
    }
    worker.forgetLastEnd();
    Runnable task = queued;
    if (queued instanceof Child child) {
      worker.descendFrom(child.family);
      task = child.task;
    }
    beforeExecute(task);
    Throwable failure = runBare(queued);
    worker.countCompleted();
    if (failure == null && listeners.isEmpty()) {
      return; // Nobody can tell that it has ended, so the worker saves the fence of saying so.
    }
    worker.becomeFree();
    if (failure != null) {
      failures.report(failure);
    }
    afterExecute(task, failure);
  }

  /**
   * Runs a task on a thread that is not at work for the pool: no listeners, times or run-timeout.
   */
  public void runOnCaller(Runnable task) {
    boolean wasInterrupted = Thread.currentThread().isInterrupted();
    Object given = Tasks.given(task);
    boolean hitByCancel = false;
    if (task instanceof Job<?> job && job.owner == owner) {
      hitByCancel = run(job, null) && job.wasInterrupted();
    } else {
      Throwable failure = runBare(task);
      if (failure != null) {
        if (given instanceof Job<?> own && own.isWaiting()) {
          own.fail(failure); // Its run found no headroom, and nobody else will run it.
        }
        failures.report(failure);
      }
    }
    hitByCancel |= given instanceof Future<?> future && future.isCancelled();
    if (hitByCancel && !wasInterrupted) {
      Thread.interrupted(); // It was meant for the task, not for the caller.
    }
  }

  private @Nullable Throwable runBare(Runnable task) {
    try {
      task.run();
      return null;
    } catch (Throwable failure) {
      failures.count();
      return failure;
    }
  }

  /** Returns false if the job had ended or was running elsewhere. */
  private <V extends @Nullable Object> boolean run(Job<V> job, @Nullable Activity worker) {
    Tasks.endWait(job);
    Object body = job.begin(worker == null ? FutureState.NO_WORKER : worker.number);
    if (body == null) {
      return false;
    }
    started(job, worker);
    TaskContext.Scope scope = null;
    Throwable contextFailure = null;
    try {
      TaskContext context = job.context();
      scope = context == null ? null : context.enter();
    } catch (Throwable failure) {
      contextFailure = failure;
    }
    try {
      Throwable failure = call(job, body, contextFailure, worker);
      if (worker != null) {
        afterExecute(job.shown(), failure);
      }
    } finally {
      leave(scope);
    }
    return true;
  }

  /** Runs the body, ends the future and lets go of the job. Returns what the body threw. */
  @SuppressWarnings("NullAway") // The result is used only if the body returned it.
  private <V extends @Nullable Object> @Nullable Throwable call(
      Job<V> job, Object body, @Nullable Throwable contextFailure, @Nullable Activity worker) {
    Envelope envelope = worker == null ? null : job.envelope;
    long start = 0;
    if (worker != null) {
      beforeExecute(job.shown());
      start = envelope == null ? 0 : startClock(envelope, worker.lastEnd);
      worker.forgetLastEnd();
    }
    Deadline deadline = null;
    V result = null;
    Throwable failure = contextFailure;
    boolean reached = false;
    boolean mayClearInterrupt = worker == null && !Thread.currentThread().isInterrupted();
    try {
      if (contextFailure == null) {
        // A task whose deadline cannot be set fails, rather than run without a limit.
        deadline =
            job.envelope == null ? null : deadlines.limitRun(job, job.envelope, worker != null);
        reached = true;
        result = job.compute(body);
      }
    } catch (Throwable thrown) {
      failure = thrown;
    }
    if (failure != null && (!reached || skippedByDecorator(body))) {
      runForeignFutureAnyway(Tasks.unwrap(body));
    }
    long end = envelope == null ? Activity.NO_END : stopClock(envelope, start);
    // Counted and free before the future ends, so that its waiter finds both true.
    if (worker != null) {
      worker.countCompleted();
      if (!job.hasDependents()) {
        worker.becomeFree();
        // No stage, handler or listener follows, whose time would count as the next task's.
        if (failure == null && listeners.isEmpty()) {
          worker.lastEnd = end;
        }
      }
    }
    try {
      if (deadline == null || deadline.disarm()) {
        finish(job, result, failure);
      } else if (mayClearInterrupt && deadline.hasStruck()) {
        Thread.interrupted(); // It was meant for the task, not for the caller.
      }
    } finally {
      job.end();
      finished(job, worker);
    }
    // Look again: a stage that was attached since the first look may have run on this thread.
    if (worker != null && worker.lastEnd != Activity.NO_END && job.hasDependents()) {
      worker.forgetLastEnd();
    }
    return failure;
  }

  private <V extends @Nullable Object> void finish(
      Job<V> job, V result, @Nullable Throwable failure) {
    if (failure == null) {
      job.succeed(result);
      return;
    }
    if (job.wasInterrupted()) {
      return; // Whoever cancelled it asked for this.
    }
    failures.count();
    if (job.reportsAtOnce()) {
      failures.report(failure);
      job.fail(failure);
    } else if (!job.fail(failure) && !job.wasInterrupted()) {
      failures.report(failure); // The future ended meanwhile, so nobody can read this.
    }
  }

  /** Called by the thread that has claimed a job, before the job's task runs. */
  private void started(Job<?> job, @Nullable Activity worker) {
    if (worker != null) {
      worker.job(job);
    }
    owner.started(job, worker == null);
  }

  /** Called by the same thread once the task has really returned. */
  private void finished(Job<?> job, @Nullable Activity worker) {
    if (worker != null) {
      worker.job(null);
    }
    if (Tasks.turn(job) != null) {
      // The key's next task must not wait for a listener, which may take any time.
      owner.finished(job, listeners.isEmpty() ? worker : null);
    }
    job.afterRun();
  }

  private static boolean skippedByDecorator(Object body) {
    return body instanceof DecoratedCall<?> decorated && !decorated.reachedTask();
  }

  /** The pool cannot fail a future made elsewhere; running it is the only way to end it. */
  private void runForeignFutureAnyway(@Nullable Object given) {
    if (Tasks.isForeignFuture(given) && given instanceof Runnable runnable) {
      try {
        runnable.run();
      } catch (Throwable failure) {
        failures.report(failure);
      }
    }
  }

  /** A task that was waiting when its worker's last one ended starts at that reading. */
  private long startClock(Envelope envelope, long lastEnd) {
    Hooks hooks = envelope.config.hooks;
    LongConsumer onWaitTime = hooks.onWaitTime();
    if (onWaitTime == null && hooks.onRunTime() == null) {
      return 0;
    }
    long now = lastEnd >= envelope.waitingSince ? lastEnd : Clock.now();
    if (onWaitTime != null) {
      record(onWaitTime, now - envelope.waitingSince);
    }
    return now;
  }

  private long stopClock(Envelope envelope, long start) {
    LongConsumer onRunTime = envelope.config.hooks.onRunTime();
    if (onRunTime == null) {
      return Activity.NO_END;
    }
    long now = Clock.now();
    record(onRunTime, now - start);
    return now;
  }

  private void record(LongConsumer meter, long nanos) {
    try {
      meter.accept(nanos);
    } catch (Throwable failure) {
      failures.reportHook(failure);
    }
  }

  private void leave(TaskContext.@Nullable Scope scope) {
    try {
      if (scope != null) {
        scope.close();
      }
    } catch (Throwable failure) {
      failures.reportHook(failure);
    }
  }

  private void beforeExecute(Runnable task) {
    if (!listeners.isEmpty()) {
      listeners.beforeExecute(task);
    }
  }

  private void afterExecute(Runnable task, @Nullable Throwable failure) {
    if (!listeners.isEmpty()) {
      listeners.afterExecute(task, failure);
    }
  }
}
