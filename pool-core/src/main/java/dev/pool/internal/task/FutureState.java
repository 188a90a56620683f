package dev.pool.internal.task;

import static dev.pool.internal.sync.Clock.FOREVER;
import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;
import dev.pool.internal.sync.Headroom;
import dev.pool.internal.sync.ThreadLink;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of a future, knowing nothing of pools. One CAS out of NEW decides it.
 *
 * <pre>
 * NEW → COMPLETING → NORMAL
 * NEW → COMPLETING → EXCEPTIONAL
 * NEW → CANCELLED
 * NEW → INTERRUPTING → INTERRUPTED
 * </pre>
 *
 * <p>The same word says whether the computation has started. So whoever ends a future knows for
 * certain whether its task will never run, and a task cannot be both dropped and run. Nothing
 * between that CAS and the final state can fail for want of memory.
 */
// A drop's reason travels in the state word; a yield awaits another thread's next few steps.
@SuppressWarnings({"EnumOrdinal", "ThreadPriorityCheck"})
public abstract class FutureState<V extends @Nullable Object> extends Entry
    implements RunnableFuture<V> {
  /** In place of a worker's number, for any other thread. */
  static final int NO_WORKER = -1;

  private static final int NEW = 0;
  private static final int COMPLETING = 1;
  private static final int NORMAL = 2;
  private static final int EXCEPTIONAL = 3;
  private static final int CANCELLED = 4;
  private static final int INTERRUPTING = 5;
  private static final int INTERRUPTED = 6;
  private static final int PHASE = 7;
  private static final int STARTED = 8;

  /** Somebody has undertaken to look at the outcome. */
  private static final int WATCHED = 16;

  /** The task is a bare runnable, which saves it a wrapper. */
  private static final int RUNNABLE = 32;

  private static final int REASON_SHIFT = 6;

  private static final DropReason[] REASONS = DropReason.values();

  // Native images find the fields only by class literals, which cannot have a type argument.
  @SuppressWarnings("unchecked")
  private static final AtomicIntegerFieldUpdater<FutureState<?>> STATE =
      (AtomicIntegerFieldUpdater<FutureState<?>>)
          (Object) AtomicIntegerFieldUpdater.newUpdater(FutureState.class, "state");

  @SuppressWarnings("unchecked")
  private static final AtomicReferenceFieldUpdater<FutureState<?>, @Nullable Object> RUNNER =
      (AtomicReferenceFieldUpdater<FutureState<?>, @Nullable Object>)
          (Object)
              AtomicReferenceFieldUpdater.newUpdater(FutureState.class, Thread.class, "runner");

  @SuppressWarnings("unchecked")
  private static final AtomicReferenceFieldUpdater<FutureState<?>, @Nullable Object> WAITERS =
      (AtomicReferenceFieldUpdater<FutureState<?>, @Nullable Object>)
          (Object)
              AtomicReferenceFieldUpdater.newUpdater(FutureState.class, Waiters.class, "waiters");

  private volatile int state;
  private volatile @Nullable Thread runner;
  private volatile @Nullable Waiters waiters;

  /** The result, the failure, or the failure as it is held. Published by the final state. */
  private @Nullable Object outcome;

  /** A callable, or with RUNNABLE a runnable. Let go, racily, when the future ends. */
  private @Nullable Object task;

  FutureState(Callable<V> callable) {
    task = requireNonNull(callable, "task");
  }

  FutureState(Runnable runnable, @Nullable V result) {
    if (result == null) {
      task = requireNonNull(runnable, "task");
      STATE.lazySet(this, RUNNABLE);
    } else {
      task = new RunnableCall<>(runnable, result);
    }
  }

  protected void done() {}

  /** Called, before any waiter wakes, by whoever ends a future whose task had not started. */
  abstract void neverRuns(DropReason reason);

  /** Called as an unwatched future fails. Returns the failure as it is held, if it is. */
  abstract @Nullable HeldFailure failsUnread(Throwable failure);

  /** Follows that, once the future has ended. */
  abstract void failedUnread();

  abstract String cancelMessage(DropReason reason);

  /** Waits, by way of {@link #park}, until the future has ended or the time is up. */
  abstract void await(long patience) throws InterruptedException;

  @Override
  public void run() {
    runOnce(true);
  }

  protected boolean runAndReset() {
    return runOnce(false) && !isDone();
  }

  private boolean runOnce(boolean keepResult) {
    Headroom.require();
    Object body = begin(NO_WORKER);
    if (body == null) {
      return false;
    }
    try {
      V result;
      try {
        result = compute(body);
      } catch (Throwable failure) {
        setException(failure);
        return false;
      }
      if (keepResult) {
        set(result);
      }
      return true;
    } finally {
      reset();
      end();
    }
  }

  /** Claims the computation for this thread, or returns null. Pair it with {@link #end}. */
  final @Nullable Object begin(int worker) {
    Object body = task;
    if (!becomeRunner(worker)) {
      return null;
    }
    if (changeWhileNew(STARTED, 0, 0) < 0) {
      end();
      return null;
    }
    return body;
  }

  /** Makes {@link #runner} give this thread; false if another is at it. */
  boolean becomeRunner(int worker) {
    return RUNNER.compareAndSet(this, null, Thread.currentThread());
  }

  /** Runs what {@link #begin} returned. Only a future whose result may be null is RUNNABLE. */
  @SuppressWarnings({"unchecked", "NullAway"})
  final V compute(Object body) throws Exception {
    if (!hasRunnableBody()) {
      return ((Callable<V>) body).call();
    }
    ((Runnable) body).run();
    return null;
  }

  /** Returns the callable or runnable, or null once the future has ended. */
  final @Nullable Object body() {
    return task;
  }

  final boolean hasRunnableBody() {
    return (state & RUNNABLE) != 0;
  }

  /** Returns the task of a future that is not yet shared. */
  @SuppressWarnings("unchecked")
  final Callable<V> callable() {
    Object body = requireNonNull(task);
    return hasRunnableBody() ? new RunnableCall<>((Runnable) body, null) : (Callable<V>) body;
  }

  /** Replaces the task of a future that is not yet shared. */
  final void callable(Callable<V> replacement) {
    task = replacement;
    STATE.lazySet(this, state & ~RUNNABLE);
  }

  /** Makes the computation count as not started again; false if the future has ended. */
  final boolean reset() {
    return changeWhileNew(0, STARTED, 0) >= 0;
  }

  final void end() {
    if (hasOutcome()) {
      RUNNER.lazySet(this, null); // No cancel can begin now, so this needs no fence.
    } else {
      runner = null;
    }
    // Stay until a cancel's interrupt has landed. Otherwise:
    //   canceller: reads the runner
    //   runner:    returns, clears its interrupt and starts the next task
    //   canceller: interrupts that task
    while ((state & PHASE) == INTERRUPTING) {
      Thread.yield();
    }
  }

  /** Returns the state before the change, or -1 if the future has ended or has a forbidden bit. */
  private int changeWhileNew(int set, int clear, int forbidden) {
    while (true) {
      int seen = state;
      if ((seen & (PHASE | forbidden)) != NEW) {
        return -1;
      }
      if (STATE.compareAndSet(this, seen, (seen | set) & ~clear)) {
        return seen;
      }
    }
  }

  /** Says that a failure of this future will not go unread. */
  final void markWatched() {
    changeWhileNew(WATCHED, 0, 0);
  }

  /**
   * Whether the future has not ended. If so, whoever ends it sees what this thread has written,
   * which a plain read of the state would not promise.
   */
  final boolean publishWhilePending() {
    return changeWhileNew(0, 0, 0) >= 0;
  }

  protected void set(V result) {
    requireHeadroomUnlessRunning();
    complete(result);
  }

  /** The runner has found its room before it began, and must not fail now. */
  private void requireHeadroomUnlessRunning() {
    if (runner != Thread.currentThread()) {
      Headroom.require();
    }
  }

  final void complete(V result) {
    int before = changeWhileNew(COMPLETING, 0, 0);
    if (before >= 0) {
      outcome = result;
      // No fence: a waiter that the CAS above did not see has seen it, and does not park.
      STATE.lazySet(this, before | NORMAL);
      announce();
    }
  }

  protected void setException(Throwable failure) {
    requireHeadroomUnlessRunning();
    fail(failure);
  }

  /** Returns whether this call ended the future. */
  final boolean fail(Throwable failure) {
    return failFrom(changeWhileNew(COMPLETING, 0, 0), failure, null);
  }

  /** Fails the future if its task has not started. */
  final boolean failIfWaiting(Throwable failure, DropReason reason) {
    return failFrom(changeWhileNew(COMPLETING, 0, STARTED), failure, reason);
  }

  private boolean failFrom(int before, Throwable failure, @Nullable DropReason reason) {
    if (before < 0) {
      return false;
    }
    HeldFailure held = null;
    try {
      if (reason != null) {
        neverRuns(reason);
      } else if ((before & WATCHED) == 0) {
        held = failsUnread(failure);
      }
    } finally {
      outcome = held == null ? failure : held;
      state = before | EXCEPTIONAL;
      announce();
    }
    if (reason == null && (before & WATCHED) == 0) {
      failedUnread();
    }
    return true;
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    Headroom.require();
    return cancelForUser(mayInterruptIfRunning);
  }

  /** The same, within a protocol that has found its headroom. */
  final boolean cancelForUser(boolean mayInterruptIfRunning) {
    return cancel(mayInterruptIfRunning ? INTERRUPTING : CANCELLED, DropReason.CANCELLED, 0);
  }

  /** Cancels, without an interrupt, for a reason of the pool's. */
  final boolean cancel(DropReason reason) {
    return cancel(CANCELLED, reason, 0);
  }

  final boolean cancelIfWaiting(DropReason reason) {
    return cancel(CANCELLED, reason, STARTED);
  }

  private boolean cancel(int phase, DropReason reason, int forbidden) {
    int why = reason.ordinal() << REASON_SHIFT;
    int before = changeWhileNew(phase | why, 0, forbidden);
    if (before < 0) {
      return false;
    }
    boolean started = (before & STARTED) != 0;
    try {
      if (phase == INTERRUPTING) {
        interruptRunner(started, before | why | INTERRUPTED);
      }
      if (!started) {
        neverRuns(reason);
      }
    } finally {
      announce();
    }
    return true;
  }

  private void interruptRunner(boolean started, int finalState) {
    try {
      Thread thread = started ? runner() : null;
      if (thread != null) {
        thread.interrupt();
      }
    } finally {
      state = finalState;
    }
  }

  private void announce() {
    task = null;
    Waiters parked = waiters;
    // A waiter that is released here will read the outcome, even if the pool terminates first.
    if (parked != null && parked.releaseAll() && outcome instanceof HeldFailure held) {
      held.release();
    }
    done();
  }

  @Override
  public boolean isCancelled() {
    return (state & PHASE) >= CANCELLED;
  }

  @Override
  public boolean isDone() {
    return (state & PHASE) != NEW;
  }

  final boolean isWaiting() {
    return (state & (PHASE | STARTED)) == NEW;
  }

  @Nullable Thread runner() {
    return runner;
  }

  final boolean hasOutcome() {
    return (state & PHASE) > COMPLETING;
  }

  final boolean wasInterrupted() {
    return (state & PHASE) >= INTERRUPTING;
  }

  /** For a cancelled future, why. */
  final DropReason cancelReason() {
    return REASONS[state >>> REASON_SHIFT];
  }

  /** For a future that has an outcome, its failure if any. This does not count as reading it. */
  final @Nullable Throwable failure() {
    if ((state & PHASE) != EXCEPTIONAL) {
      return null;
    }
    return outcome instanceof HeldFailure held ? held.failure() : (Throwable) outcome;
  }

  /** For a future that ended normally, its result. */
  @SuppressWarnings({"unchecked", "NullAway"})
  final V result() {
    return (V) outcome;
  }

  @Override
  public V get() throws InterruptedException, ExecutionException {
    if (!hasOutcome()) {
      await(FOREVER);
    }
    return report();
  }

  @Override
  public V get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long patience = Math.max(0, unit.toNanos(timeout));
    if (!hasOutcome()) {
      await(patience);
      if (!hasOutcome()) {
        throw new TimeoutException("No result within " + timeout + " " + unit + ".");
      }
    }
    return report();
  }

  private V report() throws ExecutionException {
    if (isCancelled()) {
      throw new CancellationException(cancelMessage(cancelReason()));
    }
    if ((state & PHASE) == EXCEPTIONAL) {
      ExecutionException thrown = new ExecutionException(failure());
      if (outcome instanceof HeldFailure held) {
        held.read();
      }
      throw thrown;
    }
    return result();
  }

  /** Parks until the future has ended, the time is up or the nested wait is refused. */
  final void park(long patience, @Nullable NestedWait nested) throws InterruptedException {
    if (waiters == null) {
      WAITERS.compareAndSet(this, null, new Waiters());
    }
    Waiters parked = requireNonNull(waiters);
    long deadline = Clock.in(patience);
    boolean interrupted = false;
    ThreadLink self = parked.join();
    while (!isDone() && !interrupted && (nested == null || !nested.isRefused())) {
      if (Thread.interrupted()) {
        interrupted = true;
      } else if (deadline == Clock.NEVER) {
        LockSupport.park(this);
      } else if (deadline > Clock.now()) {
        LockSupport.parkNanos(this, deadline - Clock.now());
      } else {
        break;
      }
    }
    parked.leave(self);
    // Once isDone has said true, get must deliver.
    while (isDone() && !hasOutcome()) {
      Thread.yield();
    }
    if (interrupted) {
      if (!hasOutcome()) {
        throw new InterruptedException();
      }
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public String toString() {
    int seen = state;
    String status =
        switch (seen & PHASE) {
          case NEW, COMPLETING -> (seen & STARTED) == 0 ? "waiting" : "running";
          case NORMAL -> "succeeded";
          case EXCEPTIONAL -> "failed: " + failure();
          default -> "cancelled";
        };
    return super.toString() + "[" + status + "]";
  }
}
