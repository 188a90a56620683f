package dev.pool;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * Decides, on the submitting thread, about a task that meets a full pool. After shutdown no policy
 * is asked: the task is refused by exception. The {@code toString} of a built-in policy is its name
 * in settings, such as {@code caller-runs}.
 */
@FunctionalInterface
public interface RejectionPolicy {
  /** Throws, or makes one choice on the rejection. Returning without a choice discards the task. */
  void reject(Rejection rejection);

  /** Throws {@code RejectedExecutionException}. This is the default. */
  static RejectionPolicy abort() {
    return BuiltInPolicy.ABORT;
  }

  /** Runs the task on the submitting thread; see {@link Rejection#runHere}. */
  static RejectionPolicy callerRuns() {
    return BuiltInPolicy.CALLER_RUNS;
  }

  /** Drops the new task; see {@link Rejection#discard}. */
  static RejectionPolicy discard() {
    return BuiltInPolicy.DISCARD;
  }

  /** Drops the oldest waiting task; see {@link Rejection#discardOldest}. */
  static RejectionPolicy discardOldest() {
    return BuiltInPolicy.DISCARD_OLDEST;
  }

  /** Makes the submitter wait for room, up to the timeout; see {@link Rejection#waitForRoom}. */
  static RejectionPolicy block(Duration timeout) {
    return new BuiltInPolicy.Block(requireNonNull(timeout, "timeout"));
  }
}
