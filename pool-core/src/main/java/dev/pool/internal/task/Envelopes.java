package dev.pool.internal.task;

import dev.pool.TaskContext;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.RunState;
import dev.pool.internal.sync.Clock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decides whether a task needs an envelope, and fills it. */
public final class Envelopes {
  private final Owner owner;
  private final RunState runState;
  private final Deadlines deadlines;

  public Envelopes(Owner owner, RunState runState, Deadlines deadlines) {
    this.owner = owner;
    this.runState = runState;
    this.deadlines = deadlines;
  }

  @SuppressWarnings("ReferenceEquality") // Equality would ask the user's key.
  public static boolean isNeeded(Config config, TaskOptions options) {
    return config.surroundsTasks || options != TaskOptions.NONE;
  }

  /**
   * Makes a job the pool's own. If the user's context or decorator throws, the job will fail in its
   * turn, so that it is counted and reported like any other.
   *
   * @return what was thrown if the job carries a foreign future, which the pool cannot fail
   */
  public <V extends @Nullable Object> @Nullable Throwable prepare(Job<V> job, TaskOptions options) {
    job.owner = owner;
    Config config = runState.config();
    if (!isNeeded(config, options)) {
      return null;
    }
    Envelope envelope = new Envelope(config, options);
    job.envelope = envelope;
    Supplier<TaskContext> capture = config.hooks.context();
    UnaryOperator<Runnable> decorator = config.hooks.decorator();
    try {
      if (capture != null) {
        envelope.context = capture.get();
      }
      if (decorator != null) {
        job.callable(new DecoratedCall<>(job.callable(), decorator));
      }
    } catch (Throwable failure) {
      if (Tasks.carriesForeignFuture(job)) {
        return failure;
      }
      Runnable failing =
          () -> {
            throw DecoratedCall.<RuntimeException>rethrow(failure);
          };
      job.callable(new DecoratedCall<>(job.callable(), unused -> failing));
    }
    return null;
  }

  /** Returns a job for a keyed task that was accepted bare, under these settings. */
  public Job<?> wrapAccepted(Runnable task, Object key, Config config) {
    Job<?> job = new RunnableJob(task);
    job.owner = owner;
    job.envelope = new Envelope(config, TaskOptions.NONE.withKey(key));
    return job;
  }

  /** Tells a job of this pool who queues it, and returns false for any other task. */
  public boolean noteFamily(Runnable task, Family family) {
    if (!(task instanceof Job<?> job && job.owner == owner)) {
      return false;
    }
    if (job.envelope == null) {
      job.envelope = new Envelope(runState.config(), TaskOptions.NONE);
    }
    job.envelope.family = family;
    return true;
  }

  /** Notes that a job begins to wait for a thread. Call it before the job is queued. */
  public void beginWait(Job<?> job) {
    Envelope envelope = job.envelope;
    if (envelope == null) {
      return;
    }
    if (envelope.config.hooks.onWaitTime() != null) {
      envelope.waitingSince = Clock.now();
    }
    envelope.queueDeadline = deadlines.forWait(job, envelope);
  }
}
