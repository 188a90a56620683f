package dev.pool.spring.internal.context;

import dev.pool.TaskContext;
import dev.pool.spring.internal.settings.ContextMode;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Chooses what travels with a task. Each optional library is touched only by its own class. */
public final class TaskContexts {
  public static final String MDC_TYPE = "org.slf4j.MDC";
  public static final String PROPAGATION_TYPE = "io.micrometer.context.ContextSnapshotFactory";
  public static final boolean HAS_PROPAGATION = isPresent(PROPAGATION_TYPE);
  static final boolean HAS_AGENT = isPresent(AgentContext.TYPE);
  private static final boolean HAS_MDC = isPresent(MDC_TYPE);

  private TaskContexts() {}

  /** Returns what captures the pool's context, or null if nothing travels. */
  public static @Nullable Supplier<TaskContext> capture(PoolDefinition pool) {
    if (pool.context() == ContextMode.NONE) {
      return null;
    }
    // The MDC is the outermost, because entering and leaving a trace writes to it.
    Supplier<TaskContext> capture = HAS_MDC ? MdcContext::capture : null;
    if (HAS_AGENT) {
      capture = both(capture, AgentContext::capture);
    }
    // Micrometer carries the MDC only if somebody registered an accessor for it.
    return pool.context() == ContextMode.ALL ? both(capture, PropagatedContext::capture) : capture;
  }

  private static Supplier<TaskContext> both(
      @Nullable Supplier<TaskContext> outer, Supplier<TaskContext> inner) {
    return outer == null ? inner : () -> nest(outer.get(), inner.get());
  }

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

  private static boolean isPresent(String className) {
    return ClassUtils.isPresent(className, TaskContexts.class.getClassLoader());
  }
}
