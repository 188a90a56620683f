package dev.pool.spring;

import java.util.concurrent.Callable;

/** Adapts tasks without wrapping what they throw. */
final class Tasks {
  private Tasks() {}

  /** Drops the result. A checked exception comes out as it is, for the failure handler. */
  static Runnable runnable(Callable<?> task) {
    return () -> {
      try {
        task.call();
      } catch (Exception failure) {
        Tasks.<RuntimeException>rethrow(failure);
      }
    };
  }

  @SuppressWarnings("unchecked")
  static <T extends Throwable> void rethrow(Throwable failure) throws T {
    throw (T) failure;
  }
}
