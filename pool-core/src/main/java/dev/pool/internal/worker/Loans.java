package dev.pool.internal.worker;

import org.jspecify.annotations.Nullable;

/** What a worker's loop asks of whoever lends places. Neither method throws. */
public interface Loans {
  /** Waits for a spare's next task, or returns null if it is to end. */
  @Nullable Runnable nextFor(Worker spare);

  /** Follows a task that had relatives or lent its place, and waits until that place is back. */
  void taskEnded(Worker worker);
}
