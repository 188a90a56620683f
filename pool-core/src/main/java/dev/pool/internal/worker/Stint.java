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

  /** A key that the worker holds between two of its bare tasks. */
  public interface Source {
    /** Returns the key's next task, or null once the worker has let go of the key. */
    @Nullable Runnable nextFor(Worker worker);
  }

  private @Nullable Runnable next;
  private @Nullable Source source;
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
    tasks = Math.min(tasks + 1, STRETCH * MOST_STRETCHES);
    return (mayOvertake && quick && tasks < STRETCH * MOST_STRETCHES) || !queue.hasTask();
  }

  /** Gives it the key's next task. */
  public void goOnWith(Runnable task) {
    next = task;
  }

  /** Says whom to ask after the next task, or null if that is a job, which asks by itself. */
  public void askAfterwards(@Nullable Source key) {
    source = key;
  }

  @Nullable Runnable take(Worker self) {
    Runnable task = next;
    if (task != null) {
      next = null;
    } else if (source != null) {
      task = source.nextFor(self);
    }
    if (task == null) {
      tasks = 0;
    }
    return task;
  }
}
