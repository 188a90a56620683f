package dev.pool.spring.internal;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.Callable;

/** Adapts tasks without wrapping what they throw. */
public final class Tasks {
  private Tasks() {}

  /** Drops the result. A checked exception comes out as it is, for the failure handler. */
  public static Runnable runnable(Callable<?> task) {
    return () -> {
      try {
        task.call();
      } catch (Exception failure) {
        Tasks.<RuntimeException>rethrow(failure);
      }
    };
  }

  /** Returns the checked exception of a {@code Scheduled} method, which Spring has wrapped. */
  public static Throwable thrownBy(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof UndeclaredThrowableException && cause != null ? cause : failure;
  }

  @SuppressWarnings("unchecked")
  public static <T extends Throwable> void rethrow(Throwable failure) throws T {
    throw (T) failure;
  }
}
