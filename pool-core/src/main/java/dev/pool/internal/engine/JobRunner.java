package dev.pool.internal.engine;

import dev.pool.TaskContext;
import dev.pool.internal.timer.Clock;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Runs one task with all that surrounds it. Nothing that the user's code throws gets out. */
final class JobRunner {
  private final Engine engine;
  private final boolean hasListeners;

  JobRunner(Engine engine) {
    this.engine = engine;
    this.hasListeners = !engine.config.hooks.listeners().isEmpty();
  }

  void runOnWorker(Runnable task, Worker worker) {
    if (task instanceof Job<?> job && job.engine == engine) {
      run(job, worker);
      worker.becomeFree();
      return;
    }
    beforeExecute(task);
    Throwable failure = runBare(task);
    worker.countCompleted();
    worker.becomeFree();
    if (failure != null) {
      engine.failures.report(failure);
    }
    afterExecute(task, failure);
  }

  /** Runs a task on a thread that is not at work for the pool: no listeners, times or deadline. */
  void runOnCaller(Runnable task) {
    boolean wasInterrupted = Thread.currentThread().isInterrupted();
    Object given = Job.userTask(task);
    boolean hitByCancel = false;
    if (task instanceof Job<?> job && job.engine == engine) {
      hitByCancel = run(job, null) && job.wasInterrupted();
    } else {
      Throwable failure = runBare(task);
      if (failure != null) {
        engine.failures.report(failure);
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
      engine.failures.count();
      return failure;
    }
  }

  /** Returns false if the job had ended or was running elsewhere. */
  private <V extends @Nullable Object> boolean run(Job<V> job, @Nullable Worker worker) {
    Envelope.endWait(job);
    Object body = job.begin(worker);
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
      Job<V> job, Object body, @Nullable Throwable contextFailure, @Nullable Worker worker) {
    Envelope envelope = worker == null ? null : job.envelope;
    if (worker != null) {
      beforeExecute(job.shown());
    }
    long start = envelope == null ? 0 : startClock(envelope);
    Deadline deadline = envelope == null ? null : startDeadline(job, envelope);
    V result = null;
    Throwable failure = contextFailure;
    try {
      if (contextFailure == null) {
        result = job.compute(body);
      }
    } catch (Throwable thrown) {
      failure = thrown;
    }
    if (failure != null && (contextFailure != null || skippedByDecorator(body))) {
      runForeignFutureAnyway(job.given(body));
    }
    if (envelope != null && envelope.config.hooks.onRunTime() != null) {
      record(envelope.config.hooks.onRunTime(), Clock.now() - start);
    }
    // Counted and free before the future ends, so that its waiter finds both true.
    if (worker != null) {
      worker.countCompleted();
      if (!job.hasDependents()) {
        worker.becomeFree();
      }
    }
    try {
      if (deadline == null || deadline.disarm()) {
        finish(job, result, failure);
      }
    } finally {
      job.end();
      finished(job, worker);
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
    engine.failures.count();
    if (job.reportsAtOnce()) {
      engine.failures.report(failure);
      job.fail(failure);
    } else if (!job.fail(failure) && !job.wasInterrupted()) {
      engine.failures.report(failure); // The future ended meanwhile, so nobody can read this.
    }
  }

  /** Called by the thread that has claimed a job, before the job's task runs. */
  private void started(Job<?> job, @Nullable Worker worker) {
    if (worker == null) {
      if (engine.queue.remove(job)) {
        engine.placeFreed(); // Somebody ran the future by hand while it was queued.
      }
    } else {
      worker.job(job);
    }
    if (engine.scheduling != null) {
      engine.scheduling.started(job);
    }
  }

  /** Called by the same thread once the task has really returned. */
  private void finished(Job<?> job, @Nullable Worker worker) {
    if (worker != null) {
      worker.job(null);
    }
    if (Job.member(job) != null) {
      engine.lanes.leave(job);
      engine.placeFreed();
    }
    job.afterRun();
  }

  private static boolean skippedByDecorator(Object body) {
    return body instanceof DecoratedCall<?> decorated && !decorated.reachedTask();
  }

  /** The pool cannot fail a future made elsewhere; running it is the only way to end it. */
  private void runForeignFutureAnyway(@Nullable Object given) {
    if (Job.isForeignFuture(given) && given instanceof Runnable runnable) {
      engine.failures.guard(runnable);
    }
  }

  private long startClock(Envelope envelope) {
    Hooks hooks = envelope.config.hooks;
    LongConsumer onWaitTime = hooks.onWaitTime();
    if (onWaitTime == null && hooks.onRunTime() == null) {
      return 0;
    }
    long now = Clock.now();
    if (onWaitTime != null) {
      record(onWaitTime, now - envelope.waitingSince);
    }
    return now;
  }

  private @Nullable Deadline startDeadline(Job<?> job, Envelope envelope) {
    Duration limit = envelope.config.settings.runTimeout();
    if (limit == null) {
      return null;
    }
    Deadline deadline = new Deadline.ForRunning(engine, job, limit);
    deadline.arm();
    return deadline;
  }

  private void record(LongConsumer meter, long nanos) {
    try {
      meter.accept(nanos);
    } catch (Throwable failure) {
      engine.failures.report(failure);
    }
  }

  private void leave(TaskContext.@Nullable Scope scope) {
    try {
      if (scope != null) {
        scope.close();
      }
    } catch (Throwable failure) {
      engine.failures.report(failure);
    }
  }

  private void beforeExecute(Runnable task) {
    if (hasListeners) {
      engine.tellListeners(listener -> listener.beforeExecute(Thread.currentThread(), task));
    }
  }

  private void afterExecute(Runnable task, @Nullable Throwable failure) {
    if (hasListeners) {
      engine.tellListeners(listener -> listener.afterExecute(task, failure));
    }
  }
}
