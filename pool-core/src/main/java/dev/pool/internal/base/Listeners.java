package dev.pool.internal.base;

import dev.pool.PoolListener;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the user's listeners. That allocates nothing and never throws. */
@SuppressWarnings("UnnecessaryLambda") // The first use of a lambda allocates.
public final class Listeners {
  private interface Event {
    void tell(PoolListener listener, Runnable task, @Nullable Throwable failure);
  }

  private static final Event BEFORE =
      (listener, task, failure) -> listener.beforeExecute(Thread.currentThread(), task);
  private static final Event AFTER = PoolListener::afterExecute;
  private static final Event SHUTDOWN = (listener, task, failure) -> listener.onShutdown();
  private static final Event TERMINATED = (listener, task, failure) -> listener.terminated();
  private static final Runnable NO_TASK = () -> {};

  private volatile PoolListener[] all;
  private final Failures failures;

  /** Plain, as each task reads it: whoever adds a listener and then gives a task publishes it. */
  private boolean any;

  public Listeners(List<PoolListener> listeners, Failures failures) {
    this.all = listeners.toArray(PoolListener[]::new);
    this.any = !listeners.isEmpty();
    this.failures = failures;
  }

  public synchronized void add(PoolListener listener) {
    PoolListener[] more = Arrays.copyOf(all, all.length + 1);
    more[more.length - 1] = listener;
    all = more;
    any = true;
  }

  public boolean isEmpty() {
    return !any;
  }

  public void beforeExecute(Runnable task) {
    tell(BEFORE, task, null);
  }

  public void afterExecute(Runnable task, @Nullable Throwable failure) {
    tell(AFTER, task, failure);
  }

  public void onShutdown() {
    tell(SHUTDOWN, NO_TASK, null);
  }

  public void terminated() {
    tell(TERMINATED, NO_TASK, null);
  }

  private void tell(Event event, Runnable task, @Nullable Throwable failure) {
    for (PoolListener listener : all) {
      try {
        event.tell(listener, task, failure);
      } catch (Throwable thrown) {
        failures.reportHook(thrown);
      }
    }
  }
}
