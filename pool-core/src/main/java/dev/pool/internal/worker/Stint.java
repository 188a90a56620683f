package dev.pool.internal.worker;

import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Clock;
import org.jspecify.annotations.Nullable;

/**
 * A worker's stay with one key. Sending each of a key's tasks through the queue costs more than a
 * short task does, so the worker that has run one takes the next itself: for as long as the queue
 * is empty, and else for a few stretches of quick tasks. Only that worker uses this.
 */
public final class Stint {
  /** So many tasks share one look at the clock. */
  private static final int STRETCH = 8;

  private static final int MOST_STRETCHES = 8;

  /** A stretch that took longer is the last. */
  private static final long QUICK_NANOS = 50_000;

  private @Nullable Runnable next;
  private int tasks;
  private boolean quick;
  private long lookedAt = -QUICK_NANOS;

  /** Whether it may take the key's next task. Only with {@code mayOvertake} while others wait. */
  public boolean mayGoOn(TaskQueue queue, boolean mayOvertake) {
    if (mayOvertake && (tasks == 0 || (tasks + 1) % STRETCH == 0)) {
      // The first look measures from an earlier stint's last, which takes in the key's first task.
      long before = lookedAt;
      lookedAt = Clock.now();
      quick = lookedAt - before < QUICK_NANOS;
    }
    return (mayOvertake && quick && tasks + 1 < STRETCH * MOST_STRETCHES) || !queue.hasTask();
  }

  /** Gives it the key's next task, or with null ends the stay. */
  public void goOnWith(@Nullable Runnable task) {
    next = task;
    tasks = task == null ? 0 : Math.min(tasks + 1, STRETCH * MOST_STRETCHES);
  }

  @Nullable Runnable take() {
    Runnable task = next;
    if (task != null) {
      next = null;
    }
    return task;
  }
}
