package dev.pool.spring.comparison;

/** Whose executors and schedulers serve a scenario. */
enum Side {
  SPRING,
  POOL;

  /** Begins an application with these beans. */
  Setup with(Class<?>... components) {
    return (this == SPRING ? new SpringSetup() : new PoolSetup()).components(components);
  }

  /** Returns this side's outcome where the two differ on purpose. */
  <T> T differs(T onSpring, T onPools) {
    return this == SPRING ? onSpring : onPools;
  }
}
