package dev.pool.spring;

import dev.pool.TaskContext;
import dev.pool.spring.settings.PoolDefinition;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.util.ClassUtils;

/** Chooses what travels with a task. Each optional library is touched only by its own class. */
final class TaskContexts {
  private static final boolean HAS_MDC = isPresent("org.slf4j.MDC");
  static final boolean HAS_PROPAGATION = isPresent("io.micrometer.context.ContextSnapshotFactory");

  private TaskContexts() {}

  /** Returns what captures the pool's context, or null if nothing travels. */
  static @Nullable Supplier<TaskContext> capture(PoolDefinition pool) {
    Supplier<TaskContext> mdc = HAS_MDC ? MdcContext::capture : null;
    return switch (pool.context()) {
      case NONE -> null;
      case MDC -> mdc;
      case ALL -> PropagatedContext.around(mdc);
    };
  }

  private static boolean isPresent(String className) {
    return ClassUtils.isPresent(className, TaskContexts.class.getClassLoader());
  }
}
