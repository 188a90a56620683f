package dev.pool.spring;

import dev.pool.LiveSettings;
import dev.pool.PoolSettings;
import dev.pool.PoolState;
import dev.pool.PoolStats;
import dev.pool.PoolView;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.managed.ManagedPool;
import dev.pool.spring.internal.managed.NamedPool;
import dev.pool.spring.internal.shutdown.PoolLifecycle;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;

/** What an executor bean and a scheduler bean share: a {@link ThreadPool} with Spring's manners. */
abstract class PoolBean extends ManagedView
    implements NamedPool, ExecutorService, SmartLifecycle, DisposableBean {

  PoolBean(ManagedPool managed) {
    super(managed);
  }

  @Override
  final PoolView view() {
    return managed.get();
  }

  /** Returns the pool behind this bean. */
  public ThreadPool threadPool() {
    return managed.get();
  }

  /** Returns the pool's name. */
  @Override
  public String name() {
    return managed.name();
  }

  /** As {@link ThreadPool#stats}. */
  public PoolStats stats() {
    return threadPool().stats();
  }

  /** As {@link ThreadPool#state}. */
  public PoolState state() {
    return threadPool().state();
  }

  /** As {@link ThreadPool#settings}. */
  public PoolSettings settings() {
    return threadPool().settings();
  }

  /** As {@link ThreadPool#reconfigure}. */
  public void reconfigure(Consumer<? super LiveSettings> change) {
    threadPool().reconfigure(change);
  }

  @Override
  public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
      throws InterruptedException {
    try {
      return threadPool().invokeAll(tasks);
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public <T> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException {
    try {
      return threadPool().invokeAll(tasks, timeout, unit);
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    try {
      return threadPool().invokeAny(tasks);
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      return threadPool().invokeAny(tasks, timeout, unit);
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public void shutdown() {
    threadPool().shutdown();
  }

  @Override
  public List<Runnable> shutdownNow() {
    return threadPool().shutdownNow();
  }

  @Override
  public boolean isShutdown() {
    return threadPool().isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return threadPool().isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return threadPool().awaitTermination(timeout, unit);
  }

  /**
   * As {@link ThreadPool#close}. The application context does this for you, and after that this
   * method does not wait for a task that has outlasted {@code pool.shutdown-timeout}.
   */
  @SuppressWarnings("MissingOverride") // ExecutorService has this method only since Java 19.
  public void close() {
    if (!managed.isDrained()) {
      threadPool().close();
    }
  }

  /** Lets the schedules run again after {@link #stop}. */
  @Override
  public void start() {
    managed.schedules().resume();
  }

  /**
   * Makes repeating tasks skip their runs, and one-time {@code Scheduled} methods wait, until
   * {@link #start}. The pool stays open for all other tasks.
   */
  @Override
  public void stop() {
    managed.schedules().pause();
  }

  /** Returns false between {@link #stop} and {@link #start}. */
  @Override
  public boolean isRunning() {
    return !managed.schedules().isPaused();
  }

  @Override
  public int getPhase() {
    return PoolLifecycle.PHASE;
  }

  /**
   * Closes a pool that was given to {@code of}. The context closes the configured pools together;
   * without this method Spring would call {@link #close} on each, which has no deadline.
   */
  @Override
  public void destroy() {
    if (!managed.isConfigured()) {
      close();
    }
  }

  @Override
  public String toString() {
    ThreadPool pool = managed.getIfBuilt();
    return pool != null ? pool.toString() : "Pool '" + name() + "'";
  }
}
