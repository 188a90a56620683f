package dev.pool.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Prestart against the retirement of the threads that it starts. */
class PrestartRaceTest {
  private static final int CORE_SIZE = 4;

  @Test
  void prestartEndsEvenIfEachThreadRetiresBeforeTheNextStarts() {
    AtomicInteger asked = new AtomicInteger();
    ThreadPool.builder("prestart")
        .coreSize(CORE_SIZE)
        .prestart(true)
        .allowCoreThreadTimeout(true)
        .keepAlive(Duration.ofNanos(1))
        .threadFactory(
            worker -> asked.incrementAndGet() > CORE_SIZE ? null : endingWithinStart(worker))
        .build()
        .close();
    assertThat(asked).hasValue(CORE_SIZE);
  }

  private static Thread endingWithinStart(Runnable worker) {
    return new Thread(worker) {
      @Override
      @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Ending needs the monitor.
      public void start() {
        super.start();
        await().pollInSameThread().until(() -> !isAlive());
      }
    };
  }
}
