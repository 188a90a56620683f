package dev.pool.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.pool.TaskContext;
import dev.pool.internal.timer.Clock;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that a job carries beyond its task: context, timestamp, deadline, key and priority. */
final class Envelope {
  /** The settings in force when the task was submitted. */
  final Config config;

  final int priority;
  @Nullable TaskContext context;
  Lanes.@Nullable Member member;
  @Nullable Deadline queueDeadline;
  long waitingSince;

  private Envelope(Config config, int priority) {
    this.config = config;
    this.priority = priority;
  }

  /** Makes a job the engine's own, and gives it an envelope if it needs one. */
  static <V extends @Nullable Object> void prepare(
      Engine engine, Job<V> job, @Nullable Object key, int priority) {
    job.engine = engine;
    Config config = engine.config;
    if (!config.needsEnvelope && key == null && priority == 0) {
      return;
    }
    Envelope envelope = new Envelope(config, priority);
    job.envelope = envelope;
    if (key != null) {
      envelope.member = new Lanes.Member(key, job);
    }
    Supplier<TaskContext> capture = config.hooks.context();
    UnaryOperator<Runnable> decorator = config.hooks.decorator();
    try {
      if (capture != null) {
        envelope.context = capture.get();
      }
      if (decorator != null) {
        job.callable(new DecoratedCall<>(requireNonNull(job.callable()), decorator));
      }
    } catch (Throwable failure) {
      failLater(engine, job, failure);
    }
  }

  /** Lets the job fail in its turn, so that it is counted and reported like any other. */
  private static <V extends @Nullable Object> void failLater(
      Engine engine, Job<V> job, Throwable failure) {
    if (Job.carriesForeignFuture(job)) {
      throw engine.admission.refusal("its context or decorator threw.", failure);
    }
    Callable<V> task = requireNonNull(job.callable());
    job.callable(
        new DecoratedCall<>(
            task,
            unused ->
                () -> {
                  throw DecoratedCall.<RuntimeException>rethrow(failure);
                }));
  }

  /** Notes that a job begins to wait for a thread. Call it before the job is queued. */
  static void beginWait(Engine engine, Job<?> job) {
    Envelope envelope = job.envelope;
    if (envelope == null) {
      return;
    }
    if (envelope.config.hooks.onWaitTime() != null) {
      envelope.waitingSince = Clock.now();
    }
    Duration limit = envelope.config.settings.queueTimeout();
    if (limit != null) {
      envelope.queueDeadline = new Deadline.ForWaiting(engine, job, limit);
    }
  }

  /** Starts the deadline for waiting. Call it once the job is queued. */
  static void queued(Job<?> job) {
    Deadline deadline = job.envelope == null ? null : job.envelope.queueDeadline;
    if (deadline != null) {
      deadline.arm();
    }
  }

  /** Stops the deadline for waiting. If it has passed, the job has been ended when this returns. */
  static void endWait(Job<?> job) {
    Deadline deadline = job.envelope == null ? null : job.envelope.queueDeadline;
    if (deadline != null) {
      deadline.disarm();
    }
  }
}
