package dev.pool.spring.internal.context;

import dev.pool.TaskContext;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;

/** Whatever Micrometer's context-propagation knows: traces, the security context and so on. */
final class PropagatedContext {
  // Without clearMissing, a task would see what the running thread has and its submitter had not.
  private static final ContextSnapshotFactory SNAPSHOTS =
      ContextSnapshotFactory.builder().clearMissing(true).build();

  private PropagatedContext() {}

  static TaskContext capture() {
    ContextSnapshot snapshot = SNAPSHOTS.captureAll();
    return () -> snapshot.setThreadLocals()::close;
  }
}
