package dev.pool.spring.internal.context;

import static java.lang.invoke.MethodType.methodType;

import dev.pool.TaskContext;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.springframework.util.ReflectionUtils;

/**
 * The trace and baggage of the OpenTelemetry Java agent, which by itself follows tasks only through
 * executors on a list of its own. The agent puts a renamed copy of OpenTelemetry's context API on
 * the boot class path. Calling that copy spares the application a dependency.
 */
final class AgentContext {
  static final String TYPE = "io.opentelemetry.javaagent.shaded.io.opentelemetry.context.Context";

  private static final MethodHandle CURRENT = method("current", Object.class);
  private static final MethodHandle MAKE_CURRENT =
      method("makeCurrent", AutoCloseable.class, Object.class);

  private AgentContext() {}

  static TaskContext capture() {
    try {
      Object context = (Object) CURRENT.invokeExact();
      return () -> enter(context);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  private static TaskContext.Scope enter(Object context) {
    try {
      AutoCloseable scope = (AutoCloseable) MAKE_CURRENT.invokeExact(context);
      return () -> leave(scope);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  private static void leave(AutoCloseable scope) {
    try {
      scope.close();
    } catch (Exception failure) {
      throw unchecked(failure);
    }
  }

  private static RuntimeException unchecked(Throwable failure) {
    ReflectionUtils.rethrowRuntimeException(failure);
    return new IllegalStateException(failure);
  }

  private static MethodHandle method(String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup()
          .unreflect(Class.forName(TYPE).getMethod(name))
          .asType(methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This OpenTelemetry agent is not supported.", e);
    }
  }
}
