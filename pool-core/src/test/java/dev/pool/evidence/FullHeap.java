package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pool.PoolBuilder;
import dev.pool.QueueOrder;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * What {@link ExhaustionTest} does to a heap of 32 MB. Whatever runs while the heap is full is made
 * before, and has been called before, so that only the pool's code can fail.
 */
enum FullHeap {
  TIMERS_GO_ON {
    @Override
    void run() throws Exception {
      try (ScheduledThreadPool pool = threads(1).buildScheduled()) {
        Semaphore beats = new Semaphore(0);
        pool.scheduleAtFixedRate(beats::release, 0, 1, MILLISECONDS);
        beats.acquire();
        whileFull(() -> {});
        beats.drainPermits();
        beats.acquire(3);
        pool.schedule(() -> {}, 10, MILLISECONDS).get();
      }
    }
  },
  DEADLINES_GO_ON {
    @Override
    void run() throws Exception {
      try (ThreadPool pool = threads(1).runTimeout(Duration.ofMillis(200)).build()) {
        Callable<Boolean> stuck = () -> new CountDownLatch(1).await(1, DAYS);
        Future<?> during = pool.submit(stuck);
        whileFull(() -> {});
        failureOf(during);
        check(failureOf(pool.submit(stuck)) instanceof TimeoutException);
      }
    }
  },
  FIRST_THREAD_IS_ROLLED_BACK {
    @Override
    void run() throws Exception {
      AtomicInteger balance = new AtomicInteger();
      Runnable task = balance::decrementAndGet;
      try (ThreadPool pool = threads(1).build()) {
        whileFull(
            () -> {
              pool.execute(task);
              balance.incrementAndGet();
            });
        pool.submit(() -> {}).get();
      }
      check(balance.get() == 0);
    }
  },
  TASK_THAT_KEEPS_THE_HEAP_FULL_FAILS {
    @Override
    void run() throws Exception {
      try (ThreadPool pool = threads(1).build()) {
        for (boolean chained : new boolean[] {false, true}) {
          AtomicInteger stage = new AtomicInteger();
          Callable<?> hog =
              () -> {
                while (stage.get() == 0) {
                  Thread.onSpinWait();
                }
                OutOfMemoryError full = fill();
                stage.set(2);
                throw full;
              };
          Future<?> future = chained ? pool.submitCompletable(hog) : pool.submit(hog);
          rest(future.isDone() ? 0 : 1);
          stage.set(1);
          // Only a CompletableFuture needs memory to end.
          while (chained ? stage.get() != 2 : !future.isDone()) {
            rest(1);
          }
          rest(FULL_MILLIS);
          ballast = null;
          check(failureOf(future) instanceof OutOfMemoryError);
        }
      }
    }
  },
  CANCEL_AND_SHUTDOWN_ARE_WHOLE {
    @Override
    void run() throws Exception {
      ThreadPool pool = threads(1).queueOrder(QueueOrder.PRIORITY).build();
      CountDownLatch gate = new CountDownLatch(1);
      pool.submit(() -> gate.await(1, DAYS));
      Future<?> leader = pool.forKey("key").submit(() -> {});
      Future<?> follower = pool.forKey("key").submitCompletable(() -> "ran");
      whileFull(
          () -> {
            leader.cancel(true);
            pool.shutdown();
          });
      gate.countDown();
      follower.get();
      pool.close();
      check(leader.isDone());
    }
  };

  /** How long the pool's threads are left to meet the full heap. No outcome depends on it. */
  private static final int FULL_MILLIS = 300;

  private static volatile Object[] ballast;

  abstract void run() throws Exception;

  public static void main(String[] arguments) throws Exception {
    QuietLog.switchOff();
    Watchdog.run(() -> arguments[0], valueOf(arguments[0])::run);
  }

  private static PoolBuilder threads(int count) {
    return ThreadPool.builder("heap").maxSize(count).daemon(true);
  }

  private static void whileFull(Runnable call) {
    rest(0);
    fill();
    try {
      call.run();
    } catch (OutOfMemoryError | RejectedExecutionException refused) {
      // The call may fail, as long as it fails whole.
    }
    rest(FULL_MILLIS);
    ballast = null;
  }

  private static OutOfMemoryError fill() {
    for (int size = 1 << 16; ; ) {
      try {
        Object[] more = new Object[size];
        more[0] = ballast;
        ballast = more;
      } catch (OutOfMemoryError full) {
        if (size == 1) {
          return full;
        }
        size /= 4;
      }
    }
  }

  private static void rest(long millis) {
    LockSupport.parkNanos(millis * 1_000_000);
  }

  private static Throwable failureOf(Future<?> future) throws InterruptedException {
    try {
      throw new AssertionError("It gave " + future.get());
    } catch (ExecutionException e) {
      return e.getCause();
    }
  }

  private static void check(boolean holds) {
    if (!holds) {
      throw new AssertionError();
    }
  }
}
