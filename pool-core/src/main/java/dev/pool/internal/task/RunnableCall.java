package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A runnable seen as a callable, from which the runnable can be had back. */
record RunnableCall<V extends @Nullable Object>(Runnable runnable, @Nullable V result)
    implements Callable<V> {
  RunnableCall {
    requireNonNull(runnable, "task");
  }

  @Override
  @SuppressWarnings("NullAway") // The result is null only where V allows it.
  public V call() {
    runnable.run();
    return result;
  }
}
