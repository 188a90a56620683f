package dev.pool.spring.comparison;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;

/** Holds tasks until a test opens it. A task that is interrupted here fails. */
final class Gate {
  private final CountDownLatch arrived = new CountDownLatch(1);
  private final CountDownLatch open = new CountDownLatch(1);

  void pass() {
    arrived.countDown();
    try {
      open.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted at the gate", e);
    }
  }

  void awaitArrival() throws InterruptedException {
    assertThat(arrived.await(App.PATIENCE.toSeconds(), SECONDS)).as("a task came").isTrue();
  }

  void open() {
    open.countDown();
  }
}
