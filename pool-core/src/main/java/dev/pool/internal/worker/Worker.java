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
  final Berth berth = new Berth(this::changed);

  // Its share of the free workers' list, written under that list's lock.
  final FreeWorkers.Listing listing = new FreeWorkers.Listing(this);
  volatile FreeWorkers.Standing standing = FreeWorkers.Standing.LISTED;

  private final FreeWorkers free;

  Worker(int number, @Nullable Runnable first, boolean spare, FreeWorkers free) {
    super(number);
    this.free = free;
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

  @Override
  protected void changed() {
    if (standing != FreeWorkers.Standing.LISTED) {
      free.list(this);
    }
  }

  /** The same for users, who must not see it free while admission still takes it for busy. */
  boolean countsAsBusy() {
    return isBusy() || standing == FreeWorkers.Standing.BUSY;
  }
}
