package dev.pool.spring.internal.managed;

import dev.pool.ManualClock;
import dev.pool.ThreadPool;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The bean through which the test support watches a context's pools. Production has none. */
public interface Supervisor {
  Supervisor NONE = new Supervisor() {};

  /** Returns the clock to build the pools with. */
  default @Nullable ManualClock clock() {
    return null;
  }

  /** Hears of a pool before it gets its first task. */
  default void built(ThreadPool pool) {}

  /** Sets the timer of {@code task}; it may call {@code setting} again to start that over. */
  default @Nullable ScheduledFuture<?> setTimer(
      Object task, Supplier<? extends @Nullable ScheduledFuture<?>> setting) {
    return setting.get();
  }
}
