package dev.pool.internal.worker;

import dev.pool.internal.task.Activity;
import org.jspecify.annotations.Nullable;

/** One thread of the pool, as the other threads know it. */
public final class Worker extends Activity {
  /** A spare runs tasks in the places of workers that wait, and is no part of the pool's size. */
  public final boolean spare;

  /** Whether a spare is in its place. */
  public volatile boolean hasLent;

  /** Whether it waits for the spares that came after it to leave. */
  public volatile boolean awaitsPlace;

  public final Stint stint = new Stint();

  /** Where it waits for tasks. */
  final Berth berth = new Berth();

  /** A phase in which it was free for so long that admission stopped waiting for it. */
  volatile long overstayedPhase = -1;

  Worker(int number, @Nullable Runnable first, boolean spare) {
    super(number);
    this.spare = spare;
    berth.handed = first;
  }

  public @Nullable Thread thread() {
    return berth.thread;
  }

  /** Whether it has a task, started or not. */
  boolean isBusy() {
    return berth.handed != null || isRunning(phase());
  }
}
