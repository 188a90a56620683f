package dev.pool;

import org.jspecify.annotations.Nullable;

/**
 * What {@link PoolView#map} does with each item. Unlike a {@code Function}, it may throw anything.
 *
 * @param <T> the item
 * @param <R> its result
 */
@FunctionalInterface
public interface ItemFunction<T extends @Nullable Object, R extends @Nullable Object> {
  /** Returns the result for one item. */
  R apply(T item) throws Exception;
}
