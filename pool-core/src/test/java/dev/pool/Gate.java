package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;

/** A task that holds its threads until the test opens it. */
final class Gate implements Runnable {
  private final boolean ignoresInterrupts;
  private final CountDownLatch open = new CountDownLatch(1);
  private final Queue<Thread> arrivals = new ConcurrentLinkedQueue<>();
  private volatile boolean interrupted;

  Gate(boolean ignoresInterrupts) {
    this.ignoresInterrupts = ignoresInterrupts;
  }

  @Override
  public void run() {
    arrivals.add(Thread.currentThread());
    do {
      try {
        open.await();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    } while (ignoresInterrupts && open.getCount() > 0);
  }

  /** The same task as a {@code Callable}. */
  String pass() {
    run();
    return "passed";
  }

  void open() {
    open.countDown();
  }

  int arrivals() {
    return arrivals.size();
  }

  void awaitArrivals(int count) {
    PoolFixture.eventually(() -> assertThat(arrivals).hasSizeGreaterThanOrEqualTo(count));
  }

  /** Returns the first thread to arrive, once it has. */
  Thread awaitArrival() {
    awaitArrivals(1);
    return arrivals.element();
  }

  boolean wasInterrupted() {
    return interrupted;
  }

  void awaitInterrupt() {
    PoolFixture.eventually(() -> assertThat(interrupted).as("interrupted").isTrue());
  }
}
