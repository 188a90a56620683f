package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.Pools;
import dev.pool.ThreadPool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class SmallQueueRaceTest {
  private static final int CALLERS = 4;
  private static final int TASKS_EACH = 8;

  /** There is a thread for each task that the callers have in the pool at one time. */
  @Test
  void callersThatRaceForAQueueOfOneAreNotRefusedBesideIdleThreads() throws Exception {
    try (ThreadPool callers = Pools.fixed("callers", CALLERS);
        ThreadPool pool =
            ThreadPool.builder("race")
                .coreSize(CALLERS * TASKS_EACH)
                .queueCapacity(1)
                .prestart(true)
                .build()) {
      Callable<Void> caller =
          () -> {
            for (int round = 0; round < 2_000; round++) {
              CountDownLatch allGiven = new CountDownLatch(1);
              List<Future<Boolean>> tasks = new ArrayList<>();
              try {
                for (int i = 0; i < TASKS_EACH; i++) {
                  tasks.add(pool.submit(() -> allGiven.await(1, MINUTES)));
                }
              } finally {
                allGiven.countDown();
              }
              for (Future<Boolean> task : tasks) {
                assertThat(task.get()).isTrue();
              }
            }
            return null;
          };
      for (Future<Void> calls : callers.invokeAll(Collections.nCopies(CALLERS, caller))) {
        calls.get();
      }
      assertThat(pool.stats().rejectedCount()).isZero();
    }
  }
}
