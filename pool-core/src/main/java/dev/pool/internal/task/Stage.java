package dev.pool.internal.task;

import static dev.pool.internal.sync.Clock.FOREVER;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.internal.sync.Headroom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A pool's {@code CompletableFuture}, or one derived from it: waits on it spin and are seen. */
class Stage<T extends @Nullable Object> extends TracedFuture<T> {
  @SuppressWarnings("unchecked")
  private static final AtomicIntegerFieldUpdater<Stage<?>> GETTERS =
      (AtomicIntegerFieldUpdater<Stage<?>>)
          (Object) AtomicIntegerFieldUpdater.newUpdater(Stage.class, "getters");

  /**
   * Threads blocked in get or join. Each looks at the outcome once more after it stops counting.
   */
  private volatile int getters;

  private volatile int timeouts;
  private @Nullable Thread settingTimeout;

  /** Why a pool cancelled this stage. Published by the completion. */
  private @Nullable CancellationException dropped;

  Stage(Owner owner) {
    super(owner);
  }

  /** Cancels a stage whose task a pool has given up, with the reason as the message. */
  static void drop(CompletableFuture<?> stage, String why) {
    CancellationException reason = new CancellationException(why);
    if (stage instanceof Stage<?> ours) {
      ours.endWith(reason);
    } else {
      stage.completeExceptionally(reason);
    }
  }

  private void endWith(CancellationException reason) {
    if (!isDone()) {
      dropped = reason;
    }
    super.completeExceptionally(reason);
  }

  /** Called when somebody has the outcome, or is sure to get it. */
  void markRead() {}

  final boolean hasGetters() {
    return getters > 0;
  }

  /** Whether a future made elsewhere, such as by {@code allOf}, will take the outcome. */
  final boolean hasForeignDependents() {
    // Getters are read on both sides, so that one who comes or goes meanwhile is not taken for one.
    int before = getters;
    int dependents = getNumberOfDependents();
    return dependents > Math.max(before, getters) + timeouts;
  }

  @Override
  final boolean hasTimeout() {
    return timeouts > 0;
  }

  /**
   * Whether the stage being derived now is the one by which a timeout is cancelled, and no reader.
   */
  final boolean isSettingTimeout() {
    return settingTimeout == Thread.currentThread();
  }

  @Override
  public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
    requireNonNull(unit, "unit");
    return setTimeout(() -> super.orTimeout(timeout, unit));
  }

  @Override
  public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
    requireNonNull(unit, "unit");
    return setTimeout(() -> super.completeOnTimeout(value, timeout, unit));
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only here, under the lock.
  private synchronized CompletableFuture<T> setTimeout(Supplier<CompletableFuture<T>> set) {
    timeouts++;
    settingTimeout = Thread.currentThread();
    try {
      return set.get();
    } finally {
      settingTimeout = null;
    }
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return derive(new Stage<U>(owner));
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    if (!isDone()) {
      await(FOREVER, true);
    }
    markRead();
    try {
      return super.get();
    } catch (CancellationException e) {
      throw withReason(e);
    }
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long patience = Math.max(0, unit.toNanos(timeout));
    if (!isDone()) {
      await(patience, true);
      if (!isDone()) {
        throw new TimeoutException("No result within " + timeout + " " + unit + ".");
      }
    }
    return get();
  }

  @Override
  public T join() {
    if (!isDone()) {
      try {
        await(FOREVER, false);
      } catch (InterruptedException impossible) {
        throw new AssertionError(impossible);
      }
    }
    markRead();
    try {
      return super.join();
    } catch (CancellationException e) {
      throw withReason(e);
    }
  }

  /** Newer JDKs wrap the exception that says why in one that only names the method. */
  @SuppressWarnings("ReferenceEquality")
  private CancellationException withReason(CancellationException thrown) {
    return dropped != null && thrown.getCause() == dropped ? dropped : thrown;
  }

  @Override
  public T getNow(T valueIfAbsent) {
    if (!isDone()) {
      return valueIfAbsent;
    }
    markRead();
    try {
      return super.getNow(valueIfAbsent);
    } catch (CancellationException e) {
      throw withReason(e);
    }
  }

  /** Overrides the method of Java 19 and later, which would otherwise read the failure unseen. */
  @SuppressWarnings("MissingOverride")
  public Throwable exceptionNow() {
    if (isCompletedExceptionally() && !isCancelled()) {
      try {
        join();
      } catch (CompletionException e) {
        return e.getCause() == null ? e : e.getCause();
      }
    }
    throw new IllegalStateException("The task has not failed.");
  }

  private void await(long patience, boolean interruptible) throws InterruptedException {
    Headroom.require();
    if (owner.awaitBriefly(this, CompletableFuture::isDone, patience)) {
      return;
    }
    InterruptedException interrupt = null;
    GETTERS.incrementAndGet(this);
    try (NestedWait nested = owner.beginWait(this, this::nameNeeds, patience)) {
      if (nested == null || patience != FOREVER) {
        block(patience, interruptible);
      } else {
        blockUnlessRefused(nested, interruptible);
      }
    } catch (InterruptedException e) {
      interrupt = e;
    } catch (ExecutionException
        | CompletionException
        | CancellationException
        | TimeoutException e) {
      // The caller asks again for the outcome.
    } finally {
      GETTERS.decrementAndGet(this);
    }
    if (interrupt != null) {
      if (!isDone()) {
        throw interrupt;
      }
      Thread.currentThread().interrupt();
    }
  }

  private void block(long patience, boolean interruptible)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (patience != FOREVER) {
      super.get(patience, NANOSECONDS);
    } else if (interruptible) {
      super.get();
    } else {
      super.join();
    }
  }

  private void blockUnlessRefused(NestedWait nested, boolean interruptible)
      throws InterruptedException, ExecutionException {
    CompletableFuture<Object> either = CompletableFuture.anyOf(this, nested.refused());
    try {
      if (interruptible) {
        either.get();
      } else {
        either.join();
      }
    } catch (InterruptedException e) {
      // Ending the other side takes this wait off the future, where it would pass for a reader.
      nested.refused().complete("it was interrupted.");
      throw e;
    }
    if (!isDone()) {
      throw nested.refusal();
    }
  }
}
