package dev.pool.internal.task;

import dev.pool.DropReason;
import dev.pool.TaskContext;
import dev.pool.internal.sync.Headroom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A future that a pool may own. Every task but a plain {@code execute} travels as one. Without an
 * owner it stands alone, and a pool treats it like any other runnable.
 *
 * <p>A public or protected method here would be one of {@code PoolFutureTask}. So other packages go
 * through {@link Tasks}.
 */
public abstract class Job<V extends @Nullable Object> extends FutureState<V> {
  // Both are set before the job is shared. A refusal clears the owner, racily: either value is
  // safe.
  @Nullable Owner owner;
  @Nullable Envelope envelope;

  protected Job(Callable<V> callable) {
    super(callable);
  }

  protected Job(Runnable runnable, @Nullable V result) {
    super(runnable, result);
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
    complete(result);
  }

  /** Called when the thread that ran this job has let go of it. */
  void afterRun() {}

  @Override
  public void run() {
    if (owner == null) {
      super.run();
    } else {
      Headroom.require();
      owner.runByHand(this);
    }
  }

  @Override
  void neverRuns(DropReason reason) {
    if (owner != null) {
      owner.neverRuns(this, reason);
    }
  }

  @Override
  @Nullable HeldFailure failsUnread(Throwable failure) {
    return owner == null || reportsAtOnce() ? null : owner.holdUnread(this, failure, context());
  }

  @Override
  final void failedUnread() {
    if (owner != null && !reportsAtOnce()) {
      owner.reportOverdue();
    }
  }

  @Override
  final String cancelMessage(DropReason reason) {
    return owner == null ? "The task was cancelled." : owner.describe(reason);
  }

  @Override
  final void await(long patience) throws InterruptedException {
    Headroom.require();
    if (owner == null) {
      park(patience, null);
    } else if (!owner.awaitBriefly(this, FutureState::hasOutcome, patience)) {
      try (NestedWait nested = owner.beginWait(this, this::nameNeeds, patience)) {
        park(patience, nested);
        if (nested != null && nested.isRefused() && !hasOutcome()) {
          throw nested.refusal();
        }
      }
    }
  }

  /** Names the tasks that must run before this future can end. */
  void nameNeeds(NestedWait wait) {
    wait.needs(this, true);
  }
}
