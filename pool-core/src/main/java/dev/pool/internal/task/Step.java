package dev.pool.internal.task;

import dev.pool.internal.sync.Entry;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The task that an executor gets for an asynchronous stage of one of our futures. */
final class Step extends Entry implements Runnable, AsynchronousCompletionTask {
  private final Runnable work;

  /** Ends the stage, with the reason, if a pool gives this task back. */
  final Consumer<String> abandon;

  /** What a queue holds for it: itself, or what wraps it. Null once it has started. */
  volatile @Nullable Runnable carrier = this;

  Step(Runnable work, Consumer<String> abandon) {
    this.work = work;
    this.abandon = abandon;
  }

  static void noteCarrier(Runnable task, Runnable carrier) {
    if (task instanceof Step step) {
      step.carrier = carrier;
    }
  }

  @Override
  public void run() {
    carrier = null;
    work.run();
  }
}
