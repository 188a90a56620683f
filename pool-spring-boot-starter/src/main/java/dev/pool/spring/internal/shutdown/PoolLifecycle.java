package dev.pool.spring.internal.shutdown;

import dev.pool.spring.internal.managed.ManagedPool;
import dev.pool.spring.internal.managed.ManagedPools;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Drains all pools together. It stops after the web server, whose requests still submit tasks, and
 * before any bean is destroyed, because the tasks still need their data source. Each pool's bean
 * depends on this one, so Spring stops those beans, and the beans that use them, first.
 */
public final class PoolLifecycle
    implements SmartLifecycle, ApplicationListener<ContextClosedEvent>, DisposableBean {
  /** Just below Spring's own executors, whose last tasks may hand work to ours. */
  public static final int PHASE = Integer.MAX_VALUE / 2 - 1;

  private final ManagedPools pools;
  private final ConfigurableApplicationContext context;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable KeepAlive keepAlive;

  PoolLifecycle(ManagedPools pools, ConfigurableApplicationContext context) {
    this.pools = pools;
    this.context = context;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }

  @Override
  public void start() {
    keepAlive = KeepAlive.start(new PoolGroup(pools.built().values()));
  }

  /** The pools of a stopped context are still open, so they need their turn when it closes. */
  @Override
  public boolean isRunning() {
    return keepAlive != null || (context.isClosed() && !closed.get());
  }

  /**
   * Blocks up to our own deadline. Spring would abandon an asynchronous stop at its phase timeout,
   * and the tasks would meet closed resources.
   */
  @Override
  public void stop() {
    if (context.isClosed()) {
      close(Drain::timersDueInTime);
    } else {
      releaseJvm();
      drain().finish(OwedTimers.NONE);
    }
  }

  /**
   * As on Spring's scheduler, no repeating task starts a run while the other beans are stopping.
   */
  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    if (event.getApplicationContext().equals(context)) {
      endSchedules();
    }
  }

  @Override
  public boolean supportsAsyncExecution() {
    return false;
  }

  /** A start-up that fails stops nothing, and by now has destroyed the beans that timers need. */
  @Override
  public void destroy() {
    close(drain -> OwedTimers.NONE);
  }

  private void close(Function<Drain, OwedTimers> timersToAwait) {
    if (closed.compareAndSet(false, true)) {
      endSchedules();
      Drain drain = drain();
      OwedTimers timers = timersToAwait.apply(drain);
      releaseJvm();
      drain.closePools(timers);
    }
  }

  private void endSchedules() {
    pools.all().forEach(ManagedPool::endSchedules);
  }

  private void releaseJvm() {
    KeepAlive running = keepAlive;
    keepAlive = null;
    if (running != null) {
      running.stop();
    }
  }

  private Drain drain() {
    return new Drain(pools.all(), pools.configuration().shutdownTimeout());
  }
}
