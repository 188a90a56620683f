package dev.pool.internal.task;

import dev.pool.DropReason;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * One task of a fan-out. It reports its end exactly once: when it is dropped, or when its thread
 * has let go of it. If it has not succeeded, it has stopped the fan-out by then.
 */
final class FanItem<R extends @Nullable Object> extends Job<R> {
  private final FanItems siblings;

  /** How many were forked before it. */
  final long index;

  /** What the work threw, which a future that is already cancelled does not keep. */
  private @Nullable Throwable thrown;

  <T extends @Nullable Object> FanItem(
      FanItems siblings, long index, FanOut.Work<T, R> work, T input) {
    super(FanItems.never());
    this.siblings = siblings;
    this.index = index;
    callable(
        new Callable<R>() {
          @Override
          public R call() throws Exception {
            try {
              return work.apply(input);
            } catch (Throwable failure) {
              thrown = failure;
              throw failure;
            }
          }
        });
  }

  @Override
  boolean becomeRunner(int worker) {
    // No item starts after a stop. Otherwise, in the order of a key:
    //   worker: item 1 fails, and cancels item 2
    //   caller: has item 3 admitted, and has not listed it yet
    //   worker: runs item 3, though item 2 never ran
    if (siblings.isStopped()) {
      cancelIfWaiting(DropReason.CANCELLED);
    }
    boolean claimed = super.becomeRunner(worker);
    siblings.oneLeftTheQueue();
    return claimed;
  }

  /** Whether {@link FanItems#oneLeftTheQueue} or its end is still to come. */
  boolean isQueued() {
    return runner() == null && isWaiting();
  }

  @Override
  void neverRuns(DropReason reason) {
    siblings.stop(this); // First, since the pool is about to pass its key on.
    super.neverRuns(reason);
    siblings.oneEnded();
  }

  @Override
  @Nullable HeldFailure failsUnread(Throwable failure) {
    return null; // The caller is told.
  }

  @Override
  protected void done() {
    if (!hasSucceeded()) {
      siblings.stop(this);
    }
  }

  @Override
  void afterRun() {
    // Whoever ended the future from outside may not have got that far. Otherwise:
    //   notifier: fails the future for its run-timeout
    //   worker:   returns, and reports the last end
    //   caller:   finds no stop, and takes the failure for a result
    done();
    siblings.oneEnded();
  }

  boolean hasSucceeded() {
    return hasOutcome() && !isCancelled() && failure() == null;
  }

  /** For the item that stopped the fan-out, once it has ended: why. */
  Throwable cause() {
    Throwable failure = ownFailure();
    return failure != null ? failure : new CancellationException(cancelMessage(cancelReason()));
  }

  /** For an item that has ended: the failure of its future, if any. */
  @SuppressWarnings("ThreadPriorityCheck") // It awaits another thread's next few steps.
  @Nullable Throwable ownFailure() {
    while (!hasOutcome()) {
      Thread.yield();
    }
    return failure();
  }

  /**
   * For an item that has ended: what it threw once cancelled, unless that is just the interrupt.
   */
  @Nullable Throwable lateFailure() {
    Throwable inner =
        thrown instanceof CompletionException nested && nested.getSuppressed().length == 0
            ? nested.getCause()
            : thrown;
    return wasInterrupted() && !(inner instanceof InterruptedException) ? thrown : null;
  }
}
