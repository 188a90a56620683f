package dev.pool.spring;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Starts and stops all pools together. It stops after the web server, whose requests still submit
 * tasks, and before any bean is destroyed, because the tasks still need their data source.
 */
final class PoolLifecycle
    implements SmartLifecycle, ApplicationListener<ContextClosedEvent>, DisposableBean {
  private final PoolRegistry registry;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable KeepAlive keepAlive;

  PoolLifecycle(PoolRegistry registry) {
    this.registry = registry;
  }

  /** Just below Spring's own executors, whose last tasks may hand work to ours. */
  @Override
  public int getPhase() {
    return Integer.MAX_VALUE / 2 - 1;
  }

  /** Spring Framework 7 would otherwise stop the pools of a cached test context. */
  @SuppressWarnings({"MissingOverride", "EffectivelyPrivate"})
  public boolean isPauseable() {
    return false;
  }

  @Override
  public void start() {
    registry.managed().forEach(pool -> pool.setPaused(false));
    keepAlive = KeepAlive.start(new PoolGroup(registry.pools().values()));
  }

  @Override
  public boolean isRunning() {
    return keepAlive != null;
  }

  /**
   * Blocks up to our own deadline. Spring would abandon an asynchronous stop at its phase timeout,
   * and the tasks would meet closed resources.
   */
  @Override
  public void stop() {
    if (registry.context().isClosed()) {
      close();
    } else {
      halt();
      drain().finishTasks();
    }
  }

  /** A context that was stopped earlier does not call {@link #stop} again when it closes. */
  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    if (event.getApplicationContext().equals(registry.context()) && !isRunning()) {
      close();
    }
  }

  @Override
  public boolean supportsAsyncExecution() {
    return false;
  }

  /** A start-up that fails sends no event and stops nothing. */
  @Override
  public void destroy() {
    close();
  }

  private void close() {
    if (closed.compareAndSet(false, true)) {
      halt();
      drain().closePools();
    }
  }

  private void halt() {
    registry.managed().forEach(pool -> pool.setPaused(true));
    KeepAlive running = keepAlive;
    keepAlive = null;
    if (running != null) {
      running.stop();
    }
  }

  private Drain drain() {
    return new Drain(registry.managed(), registry.configuration().shutdownTimeout());
  }
}
