package dev.pool.internal.task;

import dev.pool.internal.sync.Entry;
import org.jspecify.annotations.Nullable;

/**
 * A task in the list of the {@link Family} that queued it. A job knows its family itself. A bare
 * task is queued inside this, and so brings its family to the thread that runs it.
 */
public final class Child extends Entry implements Runnable {
  final Runnable task;
  public final Family family;
  private final boolean wraps;
  @Nullable Child older;

  /** Read racily, as a hint. */
  private boolean started;

  public Child(Runnable task, Family family, boolean wraps) {
    this.task = task;
    this.family = family;
    this.wraps = wraps;
    if (wraps) {
      Step.noteCarrier(task, this);
    }
  }

  /** Returns what the queue holds. */
  public Runnable queued() {
    return wraps ? this : task;
  }

  public boolean hasStarted() {
    return started;
  }

  @Override
  public void run() {
    started = true;
    task.run();
  }
}
