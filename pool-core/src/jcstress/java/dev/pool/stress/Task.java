package dev.pool.stress;

import java.util.concurrent.atomic.AtomicInteger;

/** A task that counts its runs. */
final class Task implements Runnable {
  private final AtomicInteger runs = new AtomicInteger();

  @Override
  public void run() {
    runs.incrementAndGet();
  }

  int runs() {
    return runs.get();
  }

  boolean hasRun() {
    return runs() > 0;
  }
}
