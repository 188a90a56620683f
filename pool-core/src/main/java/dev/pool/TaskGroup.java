package dev.pool;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that succeed or fail together, and do not outlive a block of code. The first that fails or
 * is dropped cancels and interrupts the others.
 *
 * <pre>{@code
 * try (TaskGroup group = pool.group()) {
 *   Supplier<User> user = group.fork(() -> users.load(id));
 *   Supplier<Cart> cart = group.fork(() -> carts.load(id));
 *   group.join();
 *   return new Page(user.get(), cart.get());
 * }
 * }</pre>
 *
 * <p>A group belongs to the thread that opened it. On any other, and after {@link #close}, {@code
 * fork} and {@code join} throw {@code IllegalStateException}. What a task does happens-before
 * {@code join} or {@code close} returns or throws.
 */
public interface TaskGroup extends AutoCloseable {
  /**
   * Gives the pool a task. It waits while the group is at its limit or the pool is full. Once a
   * task has failed it starts nothing, and {@link #join} throws.
   *
   * @return the task's result, to be read after {@link #join}; before that, or if the task has not
   *     succeeded, {@code get} throws {@code IllegalStateException}
   * @throws RejectedExecutionException as {@link PoolView#map(Iterable, ItemFunction)} does
   * @throws CompletionException if this thread is interrupted
   */
  <T extends @Nullable Object> Supplier<T> fork(Callable<T> task);

  /** The same for a task whose result is null. */
  Supplier<?> fork(Runnable task);

  /**
   * Waits until all tasks forked so far have ended. If it returns, more can be forked.
   *
   * @throws CompletionException as {@link PoolView#map(Iterable, ItemFunction)} does
   */
  void join();

  /**
   * Cancels and interrupts the tasks that have not ended, and waits until they have returned. An
   * interrupt does not end this wait, and stays set.
   *
   * @throws CompletionException if a task has failed and no other method has thrown that
   */
  @Override
  void close();
}
