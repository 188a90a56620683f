/**
 * Turns the pools named under {@code pool.*} into beans. Start at {@link
 * dev.pool.spring.PoolExecutor} and {@link dev.pool.spring.PoolScheduler}.
 */
@NullMarked
package dev.pool.spring;

import org.jspecify.annotations.NullMarked;
