package dev.pool.spring.internal.context;

import dev.pool.TaskContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * The context of a thread that has done nothing yet. A repeating task is scheduled in it, or each
 * of its runs would belong to the request that happened to schedule it.
 */
public final class BlankContext {
  private static final Executor NEW_THREAD =
      task -> new Thread(null, task, "pool-blank-context", 0, false).start();

  private final Supplier<TaskContext> blank;

  /** Takes what captures the pool's context, or null if nothing travels. */
  public BlankContext(@Nullable Supplier<TaskContext> capture) {
    TaskContext nothing = () -> () -> {};
    blank =
        capture == null
            ? () -> nothing
            : SingletonSupplier.of(() -> CompletableFuture.supplyAsync(capture, NEW_THREAD).join());
  }

  public <T> T around(Supplier<T> scheduling) {
    try (TaskContext.Scope unused = blank.get().enter()) {
      return scheduling.get();
    }
  }
}
