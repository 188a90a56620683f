package dev.pool.internal.sync;

import static dev.pool.internal.sync.BriefLock.FREE;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@Timeout(value = 2, unit = MINUTES)
class BriefLockTest {
  private static final int THREADS = 8;
  private static final int TURNS_EACH = 200_000;

  private final BriefLock lock = new BriefLock();
  private int guarded;

  private void count() {
    for (int turn = 0; turn < TURNS_EACH; turn++) {
      lock.lock();
      guarded++;
      lock.state = FREE;
    }
  }

  @Test
  void waitingForItUsesUpNoWakeUp() {
    lock.lock();
    Thread waiter =
        start(
            () -> {
              LockSupport.unpark(Thread.currentThread());
              lock.lock();
              LockSupport.park();
            });
    await()
        .pollInterval(Duration.ofMillis(1))
        .atMost(1, MINUTES)
        .until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
    lock.state = FREE;

    await().atMost(1, MINUTES).until(() -> !waiter.isAlive());
  }

  @Test
  void onlyOneOfManyWaitersPollsAndAllGetTheirTurns() throws InterruptedException {
    lock.lock();
    List<Thread> threads = Stream.generate(() -> start(this::count)).limit(THREADS).toList();
    await()
        .atMost(1, MINUTES)
        .until(
            () ->
                threads.stream().filter(thread -> thread.getState() == Thread.State.BLOCKED).count()
                    == THREADS - 1);
    lock.state = FREE;
    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(guarded).isEqualTo(THREADS * TURNS_EACH);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void virtualThreadStaysOnItsCarrierWhileItWaits() throws Exception {
    try (ThreadPool pool = ThreadPool.builder("virtual").virtualThreads(true).build()) {
      CompletableFuture<Thread> waiter = new CompletableFuture<>();
      lock.lock();
      try {
        pool.execute(
            () -> {
              waiter.complete(Thread.currentThread());
              lock.lock();
            });
        Thread thread = waiter.get();
        await()
            .pollInterval(Duration.ofMillis(1))
            .during(Duration.ofMillis(100))
            .atMost(20, SECONDS)
            .until(() -> thread.getState() == Thread.State.RUNNABLE);
      } finally {
        lock.state = FREE;
      }
    }
  }

  private static Thread start(Runnable body) {
    Thread thread = new Thread(body);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
