package dev.pool;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.task.FanOut;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a fan-out to the thread that opened it, and to the time before it is closed. */
final class Group implements TaskGroup {
  private final Thread opener = Thread.currentThread();
  private final FanOut fanOut;
  private boolean closed;

  Group(FanOut fanOut) {
    this.fanOut = fanOut;
  }

  @Override
  public <T extends @Nullable Object> Supplier<T> fork(Callable<T> task) {
    requireNonNull(task, "task");
    requireOpen();
    return fanOut.fork(task);
  }

  @Override
  @SuppressWarnings("NullAway") // It does not see that the type argument allows null.
  public Supplier<?> fork(Runnable task) {
    requireNonNull(task, "task");
    return this.<@Nullable Void>fork(
        () -> {
          task.run();
          return null;
        });
  }

  @Override
  public void join() {
    requireOpen();
    fanOut.join();
  }

  @Override
  public void close() {
    requireOpener();
    closed = true;
    fanOut.close();
  }

  private void requireOpen() {
    requireOpener();
    if (closed) {
      throw new IllegalStateException("This task group is closed.");
    }
  }

  private void requireOpener() {
    if (Thread.currentThread() != opener) {
      throw new IllegalStateException(
          "Only thread '%s', which opened this task group, can use it. Open another group here."
              .formatted(opener.getName()));
    }
  }
}
