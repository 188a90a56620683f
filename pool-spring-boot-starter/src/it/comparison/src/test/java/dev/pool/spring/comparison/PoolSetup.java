package dev.pool.spring.comparison;

/** Declares pools in properties. */
final class PoolSetup extends Setup {
  PoolSetup() {
    features("pool");
    properties("pool.shutdown-timeout=" + SHUTDOWN_TIMEOUT.toMinutes() + "m");
  }

  @Override
  Setup executor(String name, int threads) {
    return properties("pool.executors." + name + ".core-size=" + threads);
  }

  @Override
  Setup primaryExecutor(String name, int threads) {
    return executor(name, threads).properties("pool.primary=" + name);
  }

  @Override
  Setup scheduler(String name, int threads) {
    return properties("pool.schedulers." + name + ".core-size=" + threads);
  }

  @Override
  Setup primaryScheduler(String name, int threads) {
    return scheduler(name, threads).properties("pool.primary-scheduler=" + name);
  }

  /** Pools always do. */
  @Override
  Setup finishingWorkAtClose() {
    return this;
  }
}
