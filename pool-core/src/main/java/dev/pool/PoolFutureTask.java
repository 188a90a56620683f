package dev.pool;

import dev.pool.internal.task.Job;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A computation that runs at most once, and the future of its result. {@link ThreadPool#submit}
 * returns one, and it also works alone, on any thread or executor.
 *
 * <p>The first of a result, a failure and a cancel decides it for good. An interrupt sent by {@code
 * cancel(true)} arrives before {@code run} returns, never later. What the computation does
 * happens-before a {@code get} returns its result or throws its failure.
 *
 * @param <V> the type of the result
 */
@SuppressWarnings("RedundantOverride")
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

  // Declared here, since reflection from another module cannot call what a hidden class declares.

  /** Runs the computation, unless it has started elsewhere or the future has ended. */
  @Override
  public void run() {
    super.run();
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return super.cancel(mayInterruptIfRunning);
  }

  @Override
  public boolean isCancelled() {
    return super.isCancelled();
  }

  @Override
  public boolean isDone() {
    return super.isDone();
  }

  /**
   * Waits for the result.
   *
   * @throws IllegalStateException if a task waits for its own pool and that wait could never end
   */
  @Override
  public V get() throws InterruptedException, ExecutionException {
    return super.get();
  }

  @Override
  public V get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return super.get(timeout, unit);
  }

  @Override
  public String toString() {
    return super.toString();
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
