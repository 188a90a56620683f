package dev.pool.internal.queue;

import static dev.pool.internal.queue.BriefLock.FREE;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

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

  private static Thread start(Runnable body) {
    Thread thread = new Thread(body);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
