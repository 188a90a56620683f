package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the pool's other packages may ask of a queued task, which is a bare runnable or a {@link
 * Job}. These are no methods of the job, where users would see them.
 */
public final class Tasks {

  private Tasks() {}

  public static boolean isOwnedBy(Runnable task, @Nullable Owner owner) {
    return task instanceof Job<?> job && job.owner == owner;
  }

  /** Whether it is a job that some pool has accepted. */
  public static boolean isOwned(Runnable task) {
    return task instanceof Job<?> job && job.owner != null;
  }

  /**
   * Takes back the ownership of a job that was never accepted, so that cancelling it is no drop.
   */
  public static void disown(Job<?> job) {
    job.owner = null;
  }

  /** Returns the runnable or callable that the user gave, or null once the future has ended. */
  public static @Nullable Object given(Runnable task) {
    return task instanceof Job<?> job && job.owner != null ? unwrap(job.body()) : bare(task);
  }

  private static Runnable bare(Runnable task) {
    return task instanceof Child child ? child.task : task;
  }

  /** Returns what a queue would hold for a task that a future needs, or null once it is over. */
  public static @Nullable Runnable carrierOf(Runnable need) {
    Runnable carrier = need instanceof Step step ? step.carrier : need;
    return carrier instanceof Job<?> job && job.isDone() ? null : carrier;
  }

  static @Nullable Object unwrap(@Nullable Object body) {
    Object inner = undecorated(body);
    return inner instanceof RunnableCall<?> call ? call.runnable() : inner;
  }

  private static @Nullable Object undecorated(@Nullable Object body) {
    return body instanceof DecoratedCall<?> decorated ? decorated.inner : body;
  }

  /**
   * Returns the user's task in a form that can run elsewhere, or null once the future has ended.
   */
  public static @Nullable Runnable toGiveBack(Runnable task, Function<Callable<?>, Runnable> wrap) {
    if (!(task instanceof Job<?> job && job.owner != null)) {
      return bare(task);
    }
    Object inner = undecorated(job.body());
    if (inner == null || job.hasRunnableBody()) {
      return (Runnable) inner;
    }
    return inner instanceof RunnableCall<?> call
        ? call.runnable()
        : wrap.apply((Callable<?>) inner);
  }

  /** Ends the stage whose work this is, if it is the work of one of our stages. */
  public static void abandon(@Nullable Runnable givenBack, String why) {
    if (givenBack instanceof Step step) {
      step.abandon(why);
    }
  }

  /** Whether dropping this task would leave a future pending that the pool cannot reach. */
  public static boolean carriesForeignFuture(Runnable task) {
    return isForeignFuture(given(task));
  }

  /** Whether running this task ends a future that somebody may hold. */
  public static boolean endsAFuture(Runnable task) {
    return (task instanceof Job && !(task instanceof RunnableJob)) || carriesForeignFuture(task);
  }

  static boolean isForeignFuture(@Nullable Object given) {
    return given instanceof Future || given instanceof AsynchronousCompletionTask;
  }

  private static @Nullable Envelope envelope(Runnable task) {
    return task instanceof Job<?> job ? job.envelope : null;
  }

  public static int priority(Runnable task) {
    Envelope envelope = envelope(task);
    return envelope == null ? 0 : envelope.options.priority();
  }

  public static @Nullable Object key(Runnable task) {
    Envelope envelope = envelope(task);
    return envelope == null ? null : envelope.options.key();
  }

  /** Returns the nanoseconds until the timeout of its view passes, or FOREVER. */
  public static long timeLeft(Runnable task) {
    Envelope envelope = envelope(task);
    return (envelope == null ? TaskOptions.NONE : envelope.options).timeLeft();
  }

  public static @Nullable Turn turn(Runnable task) {
    Envelope envelope = envelope(task);
    return envelope == null ? null : envelope.turn;
  }

  /** For a keyed job that is not yet shared. */
  public static void turn(Job<?> job, Turn turn) {
    requireNonNull(job.envelope).turn = turn;
  }

  /** Starts the deadline for waiting. Call it once the job is queued. */
  public static void queued(Job<?> job) {
    Deadline deadline = job.envelope == null ? null : job.envelope.queueDeadline;
    if (deadline != null) {
      deadline.armSoon();
    }
  }

  /** Stops the deadline for waiting. If it has passed, the job has been ended when this returns. */
  public static void endWait(Runnable task) {
    Envelope envelope = envelope(task);
    Deadline deadline = envelope == null ? null : envelope.queueDeadline;
    if (deadline != null) {
      deadline.disarm();
    }
  }

  public static boolean cancel(Job<?> job, DropReason reason) {
    return job.cancel(reason);
  }

  public static boolean cancelIfWaiting(Job<?> job, DropReason reason) {
    return job.cancelIfWaiting(reason);
  }

  public static boolean isWaiting(Job<?> job) {
    return job.isWaiting();
  }

  /** See {@link FutureState#publishWhilePending}. */
  public static boolean publishWhilePending(Job<?> job) {
    return job.publishWhilePending();
  }

  /** Whether any one of the tasks that this future needs is enough to end it. */
  public static boolean needsOnlyOne(Future<?> future) {
    return future instanceof Race;
  }
}
