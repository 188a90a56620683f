package dev.pool.internal.task;

import org.jspecify.annotations.Nullable;

/** A task given to {@code execute} that needs an envelope. Its future is never handed out. */
public final class RunnableJob extends Job<@Nullable Void> {
  private final Runnable task;

  public RunnableJob(Runnable task) {
    super(task, null);
    this.task = task;
    Step.noteCarrier(task, this);
  }

  @Override
  boolean reportsAtOnce() {
    return true;
  }

  @Override
  Runnable shown() {
    return task;
  }
}
