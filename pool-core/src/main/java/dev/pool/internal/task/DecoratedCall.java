package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A task inside the user's decorator. The decorator sees what the task throws, but cannot hide it:
 * the task's own outcome is recorded on the inside.
 */
final class DecoratedCall<V extends @Nullable Object> implements Callable<V> {
  final Callable<V> inner;
  private final Runnable decorated;
  private boolean ran;
  private @Nullable V result;
  private @Nullable Throwable failure;

  DecoratedCall(Callable<V> inner, UnaryOperator<Runnable> decorator) {
    this.inner = inner;
    this.decorated =
        requireNonNull(decorator.apply(this::runInner), "The decorator returned null.");
  }

  /** Whether the last call got as far as the task. */
  boolean reachedTask() {
    return ran;
  }

  private void runInner() {
    ran = true;
    try {
      result = inner.call();
    } catch (Throwable thrown) {
      failure = thrown;
      throw DecoratedCall.<RuntimeException>rethrow(thrown);
    }
  }

  @Override
  @SuppressWarnings("NullAway") // The result is null only where V allows it.
  public V call() {
    ran = false;
    failure = null;
    decorated.run();
    if (failure != null) {
      throw DecoratedCall.<RuntimeException>rethrow(failure);
    }
    if (!ran) {
      throw new IllegalStateException("A task decorator returned without running the task.");
    }
    return result;
  }

  /** Throws anything, checked or not, as it is. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <T extends Throwable> T rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
