package dev.pool.internal.task;

import dev.pool.TaskContext;
import dev.pool.internal.base.Config;
import org.jspecify.annotations.Nullable;

/** All that a job carries beyond its task: options, context, family, timestamp and deadline. */
final class Envelope {
  /** The settings in force when the task was submitted. */
  final Config config;

  final TaskOptions options;
  @Nullable TaskContext context;
  @Nullable Turn turn;
  @Nullable Family family;
  @Nullable Deadline queueDeadline;
  long waitingSince;

  Envelope(Config config, TaskOptions options) {
    this.config = config;
    this.options = options;
  }
}
