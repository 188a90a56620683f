package dev.pool;

import dev.pool.internal.engine.Job;
import java.util.concurrent.Callable;
import java.util.concurrent.RunnableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A computation that runs at most once, and the future of its result. {@link ThreadPool#submit}
 * returns one, and it also works alone, on any thread or executor.
 *
 * <p>The first of a result, a failure and a cancel decides it for good. An interrupt sent by {@code
 * cancel(true)} arrives before {@code run} returns, never later.
 *
 * @param <V> the type of the result
 */
public class PoolFutureTask<V extends @Nullable Object> extends Job<V>
    implements RunnableFuture<V> {
  /** Makes a task whose result is that of the callable. */
  public PoolFutureTask(Callable<V> callable) {
    super(callable);
  }

  /** Makes a task that runs the runnable and then has the given result. */
  public PoolFutureTask(Runnable runnable, V result) {
    super(runnable, result);
  }

  /** Called once, on the thread that ended this future in whatever way. Does nothing by default. */
  @Override
  protected void done() {}

  /** Gives this future its result, unless it has ended. {@code run} calls this. */
  @Override
  protected void set(V result) {
    super.set(result);
  }

  /** Makes this future fail, unless it has ended. {@code run} calls this. */
  @Override
  protected void setException(Throwable failure) {
    super.setException(failure);
  }

  /**
   * Runs the computation and ignores its result, so that it can run again.
   *
   * @return false if it did not run, threw or was cancelled
   */
  @Override
  protected boolean runAndReset() {
    return super.runAndReset();
  }
}
