package dev.pool.internal.engine;

import dev.pool.DropReason;
import dev.pool.TaskContext;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future that a pool may own. Every task but a plain {@code execute} travels as one. Without an
 * engine it stands alone, and a pool treats it like any other runnable.
 */
public abstract class Job<V extends @Nullable Object> extends FutureState<V> {
  // Both are set before the job is shared.
  @Nullable Engine engine;
  @Nullable Envelope envelope;

  protected Job(Callable<V> callable) {
    super(callable);
  }

  protected Job(Runnable runnable, @Nullable V result) {
    super(runnable, result);
  }

  /** Returns the runnable or callable that the user gave, or null once the future has ended. */
  static @Nullable Object userTask(Runnable queued) {
    return unwrapped(undecorated(queued));
  }

  /** The same for the body that {@link #begin} returned. */
  final @Nullable Object given(Object body) {
    return unwrapped(inner(asCallable(body)));
  }

  private static @Nullable Object unwrapped(@Nullable Object task) {
    return task instanceof RunnableCall<?> call ? call.runnable() : task;
  }

  /**
   * Returns the user's task in a form that can run elsewhere, or null once the future has ended.
   */
  static @Nullable Runnable toGiveBack(Runnable queued, Function<Callable<?>, Runnable> wrap) {
    Object task = undecorated(queued);
    if (task instanceof RunnableCall<?> call) {
      return call.runnable();
    }
    return task == null ? null : task == queued ? queued : wrap.apply((Callable<?>) task);
  }

  private static @Nullable Object undecorated(Runnable queued) {
    return queued instanceof Job<?> job && job.engine != null ? inner(job.callable()) : queued;
  }

  private static @Nullable Object inner(@Nullable Callable<?> body) {
    return body instanceof DecoratedCall<?> decorated ? decorated.inner : body;
  }

  /** Whether dropping this task would leave a future pending that the pool cannot reach. */
  static boolean carriesForeignFuture(Runnable queued) {
    return isForeignFuture(userTask(queued));
  }

  static boolean isForeignFuture(@Nullable Object given) {
    return given instanceof Future || given instanceof AsynchronousCompletionTask;
  }

  static int priority(Runnable queued) {
    return queued instanceof Job<?> job && job.envelope != null ? job.envelope.priority : 0;
  }

  static Lanes.@Nullable Member member(Runnable queued) {
    return queued instanceof Job<?> job && job.envelope != null ? job.envelope.member : null;
  }

  final @Nullable TaskContext context() {
    return envelope == null ? null : envelope.context;
  }

  /** Whether a failure goes straight to the handler, because nobody is expected to read it. */
  boolean reportsAtOnce() {
    return false;
  }

  /** Whether ending this future will run more of the user's code. */
  boolean hasDependents() {
    return false;
  }

  /** Returns what listeners see as the task. */
  Runnable shown() {
    return this;
  }

  /** Called after a run that did not fail. */
  void succeed(V result) {
    set(result);
  }

  /** Called when the thread that ran this job has let go of it. */
  void afterRun() {}

  @Override
  public void run() {
    if (engine == null) {
      super.run();
    } else {
      engine.runner.runOnCaller(this);
    }
  }

  @Override
  void neverRuns(DropReason reason) {
    if (engine != null) {
      engine.drops.settle(this, reason);
    }
  }

  @Override
  Runnable failsUnread(Throwable failure) {
    return engine == null || reportsAtOnce()
        ? UnreadFailures.NOTHING
        : engine.unread.hold(this, failure, context());
  }

  @Override
  final String cancelMessage(DropReason reason) {
    return engine == null ? "The task was cancelled." : engine.drops.describe(reason);
  }

  @Override
  final void await(long patience) throws InterruptedException {
    if (engine == null) {
      park(patience, null);
    } else if (!engine.spinning.awaitBriefly(this, FutureState::hasOutcome, patience)) {
      try (NestedWaits.Wait nested = engine.nested.begin(this, this::nameNeeds, patience)) {
        park(patience, nested);
        if (nested != null && !hasOutcome()) {
          throw nested.refusal();
        }
      }
    }
  }

  /** Names the tasks that must run before this future can end. */
  void nameNeeds(List<Runnable> needs) {
    if (!isDone()) {
      needs.add(this);
    }
  }
}
