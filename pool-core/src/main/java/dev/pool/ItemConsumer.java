package dev.pool;

import org.jspecify.annotations.Nullable;

/**
 * What {@link PoolView#forEach} does with each item. Unlike a {@code Consumer}, it may throw
 * anything.
 *
 * @param <T> the item
 */
@FunctionalInterface
public interface ItemConsumer<T extends @Nullable Object> {
  /** Deals with one item. */
  void accept(T item) throws Exception;
}
