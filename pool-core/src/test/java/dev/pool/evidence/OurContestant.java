package dev.pool.evidence;

import dev.pool.DropReason;
import dev.pool.PoolBuilder;
import dev.pool.PoolStats;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/** Our pool, as it is. */
final class OurContestant implements Contestant {
  private final ThreadPool pool;

  OurContestant(Setup setup, ThreadFactory threads) {
    PoolBuilder builder =
        ThreadPool.builder("ours")
            .coreSize(setup.core())
            .maxSize(setup.max())
            .keepAlive(Duration.ofDays(1))
            .prestart(setup.prestart())
            .threadFactory(threads)
            .rejectionPolicy(
                switch (setup.policy()) {
                  case ABORT -> RejectionPolicy.abort();
                  case CALLER_RUNS -> RejectionPolicy.callerRuns();
                  case DISCARD -> RejectionPolicy.discard();
                  case DISCARD_OLDEST -> RejectionPolicy.discardOldest();
                });
    pool =
        setup.usersQueue()
            ? builder.queue(JdkContestant.queue(setup)).build()
            : builder.queueCapacity(setup.capacity()).build();
  }

  @Override
  public ExecutorService executor() {
    return pool;
  }

  @Override
  public boolean cancel(Future<?> future, boolean interrupt) {
    return future.cancel(interrupt);
  }

  @Override
  public List<Runnable> shutdownNow() {
    return pool.shutdownNow();
  }

  @Override
  public void resize(int core, int max) {
    pool.reconfigure(settings -> settings.coreSize(core).maxSize(max));
  }

  @Override
  public Counts counts() {
    PoolStats stats = pool.stats();
    return new Counts(
        stats.poolSize(),
        stats.activeCount(),
        stats.largestPoolSize(),
        stats.queueSize(),
        stats.completedCount(),
        stats.rejectedCount());
  }

  @Override
  public long withdrawn() {
    return pool.stats().droppedCount(DropReason.CANCELLED);
  }
}
