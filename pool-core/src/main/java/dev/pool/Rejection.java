package dev.pool;

import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;

/**
 * A task that met a full pool or the limit of its key, and the choices that a {@link
 * RejectionPolicy} has: throw, or call one of the methods that choose. A second choice, or one made
 * after the policy has returned, throws {@link IllegalStateException}.
 */
public interface Rejection {
  /** Returns the pool's name. */
  String poolName();

  /**
   * Returns the {@code Runnable} or {@code Callable} as it was given, to look at and not to run.
   */
  Object task();

  /** Returns the usual exception, with the pool's name and live counts, for the policy to throw. */
  RejectedExecutionException exception();

  /**
   * Chooses to run the task on this thread, inside whatever transaction or lock the thread is in. A
   * keyed task would overtake its key, so it waits for room instead, up to the block timeout.
   */
  void runHere();

  /**
   * Chooses to drop the task and cancel its future.
   *
   * @throws RejectedExecutionException if the task is a {@code Future} made elsewhere, whose
   *     waiters the pool could not release
   */
  void discard();

  /**
   * Chooses to drop the oldest waiting task of the lowest priority and queue this one. At the limit
   * of its key, the task to drop is the oldest of that key, whatever its priority.
   *
   * @throws RejectedExecutionException if the task to drop is a {@code Future} made elsewhere, or
   *     if there is no queue
   */
  void discardOldest();

  /**
   * Chooses to wait until the pool, and the key if any, has room. If the timeout of the task's view
   * passes first, the task expires.
   *
   * @throws RejectedExecutionException on timeout, shutdown or interrupt; the interrupt stays set
   */
  void waitForRoom(Duration timeout);

  /**
   * Chooses to take the task away. Running the result anywhere completes the submitter's future,
   * which stays pending until then.
   *
   * @throws RejectedExecutionException if the task has a key, whose order would break
   */
  Runnable takeTask();
}
