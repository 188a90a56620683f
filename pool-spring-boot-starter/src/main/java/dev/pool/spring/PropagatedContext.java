package dev.pool.spring;

import dev.pool.TaskContext;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whatever Micrometer's context-propagation knows: traces, the security context and so on. */
final class PropagatedContext {
  // Without clearMissing, a task would see what the running thread has and its submitter had not.
  private static final ContextSnapshotFactory SNAPSHOTS =
      ContextSnapshotFactory.builder().clearMissing(true).build();

  private PropagatedContext() {}

  /** Adds the MDC, which that library carries only if somebody registered an accessor for it. */
  static Supplier<TaskContext> around(@Nullable Supplier<TaskContext> mdc) {
    return mdc == null ? PropagatedContext::capture : () -> nest(mdc.get(), capture());
  }

  private static TaskContext capture() {
    ContextSnapshot snapshot = SNAPSHOTS.captureAll();
    return () -> snapshot.setThreadLocals()::close;
  }

  // The MDC is the outer one, because entering and leaving a trace writes to it.
  private static TaskContext nest(TaskContext outer, TaskContext inner) {
    return () -> {
      TaskContext.Scope outerScope = outer.enter();
      try {
        TaskContext.Scope innerScope = inner.enter();
        return () -> {
          try (outerScope) {
            innerScope.close();
          }
        };
      } catch (RuntimeException | Error failure) {
        outerScope.close();
        throw failure;
      }
    };
  }
}
