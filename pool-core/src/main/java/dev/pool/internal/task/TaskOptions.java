package dev.pool.internal.task;

import org.jspecify.annotations.Nullable;

/** What a view says about each of its tasks. It travels unchanged from the view to the job. */
public record TaskOptions(@Nullable Object key, int priority) {
  public static final TaskOptions NONE = new TaskOptions(null, 0);

  public TaskOptions withKey(Object key) {
    return new TaskOptions(key, priority);
  }

  public TaskOptions withPriority(int priority) {
    return new TaskOptions(key, priority);
  }
}
