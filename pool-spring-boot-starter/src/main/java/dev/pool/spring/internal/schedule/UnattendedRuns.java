package dev.pool.spring.internal.schedule;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.PoolListener;
import dev.pool.spring.internal.Tasks;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reports the failure of a {@code TaskScheduler} method's one-shot timer as soon as its run is
 * over, as Spring does. Otherwise the handler would hear of it only when its future is collected.
 *
 * <p>A run must not catch and report its own failure, because its {@code run-timeout} may pass at
 * any moment, and the pool would then count and report a second one. So the run throws, the pool
 * counts one of the two and puts it in the future, and this listener reads it from there.
 */
public final class UnattendedRuns implements PoolListener {
  private static final ThreadLocal<Boolean> MARKED = new ThreadLocal<>();

  /** Returns a task for a one-shot timer of a scheduler that has this listener. */
  public static Runnable marking(Runnable task) {
    return () -> {
      MARKED.set(true);
      task.run();
    };
  }

  @Override
  public void afterExecute(Runnable task, @Nullable Throwable thrown) {
    if (MARKED.get() == null) {
      return;
    }
    MARKED.remove();
    // What a cancelled timer's task throws is not in its future, and the pool has dealt with it.
    if (task instanceof Future<?> timer && !timer.isCancelled()) {
      try {
        timer.get(0, NANOSECONDS);
      } catch (ExecutionException failed) {
        // The pool hands what a listener throws to the handler, and does not count it again.
        Tasks.<RuntimeException>rethrow(
            Tasks.thrownBy(requireNonNullElse(failed.getCause(), failed)));
      } catch (InterruptedException | TimeoutException impossible) {
        throw new AssertionError("A timer's future ends before its listeners hear.", impossible);
      }
    }
  }
}
