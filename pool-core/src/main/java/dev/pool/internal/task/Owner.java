package dev.pool.internal.task;

import dev.pool.DropReason;
import dev.pool.TaskContext;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.TimeSource;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a job asks of the pool that has accepted it. Only the methods that say so may throw. */
public interface Owner {
  /** Runs a job whose {@code run} the user has called. */
  void runByHand(Job<?> job);

  /** A thread has claimed the job, and its task is about to run. */
  void started(Job<?> job, boolean byHand);

  /** The task of a job with a key has really returned. The worker, if any, is free for its next. */
  void finished(Job<?> job, @Nullable Activity worker);

  /** The job's future has ended before its task started. */
  void neverRuns(Job<?> job, DropReason reason);

  /** Says why a task was dropped. It may throw. */
  String describe(DropReason reason);

  /** Holds a failure until it is read. Returns null if it had to report it at once. */
  @Nullable HeldFailure holdUnread(Object future, Throwable failure, @Nullable TaskContext context);

  /** Reports the failure that has been held longest, if too many are. */
  void reportOverdue();

  /** Does a step that follows a commit: here if it can, and else as soon as it can. */
  void seeThrough(Chore step);

  /** Returns the time in which its timers fall due. */
  TimeSource timerTime();

  @Nullable Thread threadOf(int workerNumber);

  /** Spins for a future, if that is likely to pay, and returns whether it ended meanwhile. */
  <F> boolean awaitBriefly(F future, Predicate<? super F> ended, long patience);

  /** Notes a wait on one of the pool's threads, or returns null for any other. It may throw. */
  @Nullable NestedWait beginWait(Future<?> future, Consumer<NestedWait> nameNeeds, long patience);
}
