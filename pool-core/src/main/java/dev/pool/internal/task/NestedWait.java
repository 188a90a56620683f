package dev.pool.internal.task;

import java.util.concurrent.CompletableFuture;

/** A task's wait for a future of its own pool, which learns what that future needs. */
public interface NestedWait extends AutoCloseable {
  /** Names a task that the future needs. Without a {@code vital} one, the wait can never end. */
  void needs(Runnable task, boolean vital);

  /** Says that it also needs a future made elsewhere, whose tasks cannot be named. */
  void needsUnknown();

  boolean isOver();

  /** Completes, with the cause, if the pool refuses the wait because it could never end. */
  CompletableFuture<String> refused();

  default boolean isRefused() {
    return refused().isDone();
  }

  IllegalStateException refusal();

  @Override
  void close();
}
