package dev.pool.bench;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Gives Jetty's pool, which is only an {@code Executor}, the JDK's futures. */
final class JettyPool extends AbstractExecutorService {
  private final QueuedThreadPool jetty;

  private JettyPool(QueuedThreadPool jetty) {
    this.jetty = jetty;
  }

  static ExecutorService start(int threads) {
    QueuedThreadPool jetty = new QueuedThreadPool(threads, threads);
    jetty.setReservedThreads(0); // Reserved threads would not take ordinary tasks.
    LifeCycle.start(jetty);
    return new JettyPool(jetty);
  }

  @Override
  public void execute(Runnable task) {
    jetty.execute(task);
  }

  @Override
  public void shutdown() {
    LifeCycle.stop(jetty);
  }

  @Override
  public List<Runnable> shutdownNow() {
    shutdown();
    return List.of();
  }

  @Override
  public boolean isShutdown() {
    return !jetty.isRunning();
  }

  @Override
  public boolean isTerminated() {
    return jetty.isStopped();
  }

  /** Does not wait, since {@link #shutdown} already has. */
  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return isTerminated();
  }
}
