package dev.pool.spring;

import dev.pool.PoolBuilder;

/**
 * A bean that adjusts the builder of every configured executor and scheduler, after the settings
 * have been applied. Customizers run in bean order: at start-up, there possibly twice on separate
 * builders, and when a refresh changes a live setting of the pool.
 */
@FunctionalInterface
public interface PoolCustomizer {
  /** Adjusts the builder of the pool with this name. */
  void customize(String name, PoolBuilder builder);
}
