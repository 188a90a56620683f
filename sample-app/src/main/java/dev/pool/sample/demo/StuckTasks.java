package dev.pool.sample.demo;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Makes tasks that hold their thread until they are released, as a hung connection would. */
@Component
class StuckTasks {
  private final Map<String, CountDownLatch> gates = new ConcurrentHashMap<>();

  Runnable newTask(String pool) {
    CountDownLatch gate = gates.computeIfAbsent(pool, name -> new CountDownLatch(1));
    return () -> waitForRelease(gate);
  }

  /** Frees the pool's stuck tasks, including those that are still queued. */
  void release(String pool) {
    CountDownLatch gate = gates.remove(pool);
    if (gate != null) {
      gate.countDown();
    }
  }

  /** Otherwise Ctrl-C would wait out the whole {@code pool.shutdown-timeout}. */
  @EventListener(ContextClosedEvent.class)
  void releaseAll() {
    gates.keySet().forEach(this::release);
  }

  private static void waitForRelease(CountDownLatch gate) {
    try {
      gate.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
