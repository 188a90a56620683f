package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The JDK's pool. Each line marked "Difference" adds one of the deliberate differences that
 * docs/guarantees.md lists; nothing else may differ.
 */
final class JdkContestant implements Contestant {
  private final ThreadPoolExecutor pool;
  private final Policy policy;
  private final IdentityHashMap<Runnable, Runnable> submitted = new IdentityHashMap<>();
  private long rejected;
  private long withdrawn;

  JdkContestant(Setup setup, ThreadFactory threads) {
    policy = setup.policy();
    pool =
        new ThreadPoolExecutor(setup.core(), setup.max(), 1, DAYS, queue(setup), threads) {
          @Override
          protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
            RunnableFuture<T> future = super.newTaskFor(task, result);
            submitted.put(future, task);
            return future;
          }
        };
    pool.setRejectedExecutionHandler((task, self) -> reject(task));
    if (setup.prestart()) {
      pool.prestartAllCoreThreads();
    }
  }

  static BlockingQueue<Runnable> queue(Setup setup) {
    return setup.capacity() == 0
        ? new SynchronousQueue<>()
        : new LinkedBlockingQueue<>(setup.capacity());
  }

  private void reject(Runnable task) {
    rejected++;
    if (pool.isShutdown()) {
      throw new RejectedExecutionException(); // Difference: after shutdown every policy throws.
    }
    switch (policy) {
      case ABORT -> new ThreadPoolExecutor.AbortPolicy().rejectedExecution(task, pool);
      case CALLER_RUNS -> runOnCaller(task);
      case DISCARD -> cancelIfFuture(task);
      case DISCARD_OLDEST -> {
        cancelIfFuture(pool.getQueue().peek());
        new ThreadPoolExecutor.DiscardOldestPolicy().rejectedExecution(task, pool);
      }
    }
  }

  private void runOnCaller(Runnable task) {
    try {
      new ThreadPoolExecutor.CallerRunsPolicy().rejectedExecution(task, pool);
    } catch (RuntimeException failure) {
      // Difference: the failure goes to the handler, and not to the caller of execute.
      Thread caller = Thread.currentThread();
      caller.getUncaughtExceptionHandler().uncaughtException(caller, failure);
    }
  }

  /** Difference: the future of a task that is discarded, evicted or returned is cancelled. */
  private static void cancelIfFuture(Runnable task) {
    if (task instanceof Future<?> future) {
      future.cancel(false);
    }
  }

  @Override
  public ExecutorService executor() {
    return pool;
  }

  @Override
  public boolean cancel(Future<?> future, boolean interrupt) {
    // Difference: a cancel frees the task's place in the queue.
    withdrawn += pool.remove((Runnable) future) ? 1 : 0;
    return future.cancel(interrupt);
  }

  @Override
  public List<Runnable> shutdownNow() {
    List<Runnable> waiting = pool.shutdownNow();
    waiting.forEach(JdkContestant::cancelIfFuture);
    // Difference: the list holds the users' own tasks, and not their futures.
    return waiting.stream().map(task -> submitted.getOrDefault(task, task)).toList();
  }

  /** Difference: both sizes change in one call, and prestart goes on to hold. */
  @Override
  public void resize(int core, int max) {
    pool.setMaximumPoolSize(Math.max(max, pool.getMaximumPoolSize()));
    pool.setCorePoolSize(core);
    pool.setMaximumPoolSize(max);
    pool.prestartAllCoreThreads();
  }

  @Override
  public Counts counts() {
    return new Counts(
        pool.getPoolSize(),
        pool.getActiveCount(),
        pool.getLargestPoolSize(),
        pool.getQueue().size(),
        pool.getCompletedTaskCount(),
        rejected);
  }

  @Override
  public long withdrawn() {
    return withdrawn;
  }
}
