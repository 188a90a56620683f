package dev.pool.sample.demo;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Makes tasks that hold their thread until they are released, as a hung connection would. */
@Component
class StuckTasks {
  private final Map<String, CountDownLatch> gates = new ConcurrentHashMap<>();

  private final Set<String> poolsWithStuckTasks = ConcurrentHashMap.newKeySet();

  void accepted(String pool) {
    if (gates.containsKey(pool)) {
      poolsWithStuckTasks.add(pool);
    }
  }

  Runnable newTask(String pool) {
    CountDownLatch gate = gates.computeIfAbsent(pool, name -> new CountDownLatch(1));
    return () -> {
      accepted(pool); // On its caller it is stuck before it is accepted.
      waitForRelease(gate);
    };
  }

  /**
   * Frees the pool's stuck tasks, including those that are still queued. Returns whether there were
   * any.
   */
  boolean release(String pool) {
    CountDownLatch gate = gates.remove(pool);
    if (gate != null) {
      gate.countDown();
    }
    return poolsWithStuckTasks.remove(pool);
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
