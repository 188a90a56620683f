package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CompletableFuture} that knows which tasks it is waiting for, so that the pool can rescue
 * exactly those. Every way to derive a stage that brings in a second stage or an executor is
 * overridden to note it. Links to earlier stages are weak: a pending stage is kept alive by what
 * will complete it, and a finished one must not be kept by its successors.
 */
@SuppressWarnings("NullAway") // CompletableFuture's type parameters are not annotated.
abstract class TracedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  final Owner owner;
  private volatile @Nullable WeakReference<TracedFuture<?>> source;
  private volatile @Nullable Trace trace;

  TracedFuture(Owner owner) {
    this.owner = owner;
  }

  /** What a derived stage needs besides its source. */
  private static final class Trace {
    private final Owner owner;
    volatile @Nullable WeakReference<TracedFuture<?>> other;
    volatile @Nullable WeakReference<Runnable> task;
    private volatile @Nullable CompletableFuture<?> stage;
    private volatile @Nullable String abandoned;

    Trace(Owner owner) {
      this.owner = owner;
    }

    Trace and(CompletionStage<?> second) {
      if (second instanceof TracedFuture<?> traced && !traced.isDone()) {
        other = new WeakReference<>(traced);
        owner.needsChanged();
      }
      return this;
    }

    Executor via(Executor executor) {
      requireNonNull(executor, "executor");
      return work -> {
        Step step = new Step(this, work);
        task = new WeakReference<>(step);
        executor.execute(step);
        owner.needsChanged();
      };
    }

    <A, S extends CompletionStage<?>> Function<A, S> composing(Function<A, S> function) {
      requireNonNull(function, "function");
      return input -> {
        S inner = function.apply(input);
        and(inner);
        return inner;
      };
    }

    <U> CompletableFuture<U> on(CompletableFuture<U> derived) {
      // A stage that takes either of two futures derives from the one that has ended, if any.
      if (derived instanceof TracedFuture<U> traced) {
        traced.trace = this;
      }
      stage = derived;
      endIfAbandoned(); // The step may have been given back before its stage was known.
      return derived;
    }

    private void endIfAbandoned() {
      CompletableFuture<?> known = stage;
      String reason = abandoned;
      if (known != null && reason != null) {
        Stage.drop(known, reason);
      }
    }
  }

  /**
   * The task that an executor gets for an asynchronous stage. Through it a pool can end that stage.
   */
  static final class Step implements Runnable, AsynchronousCompletionTask {
    private final Trace trace;
    private final Runnable work;

    private Step(Trace trace, Runnable work) {
      this.trace = trace;
      this.work = work;
    }

    @Override
    public void run() {
      work.run();
    }

    void abandon(String why) {
      trace.abandoned = why;
      trace.endIfAbandoned();
    }
  }

  /** Whether a timeout is set that will end this future, whatever the pool does. */
  abstract boolean hasTimeout();

  /** Returns the task that completes this very future, if it is the first of its chain. */
  @Nullable Runnable ownTask() {
    return null;
  }

  final <U extends @Nullable Object> CompletableFuture<U> derive(TracedFuture<U> stage) {
    if (!isDone()) {
      stage.source = new WeakReference<>(this);
    }
    return stage;
  }

  /** Names the tasks that must run before this future can end. */
  final void nameNeeds(List<Runnable> needs) {
    Set<TracedFuture<?>> seen = new HashSet<>();
    Deque<TracedFuture<?>> open = new ArrayDeque<>(List.of(this));
    for (TracedFuture<?> stage = open.poll(); stage != null; stage = open.poll()) {
      if (stage.isDone() || stage.hasTimeout() || !seen.add(stage)) {
        continue;
      }
      if (stage.ownTask() != null) {
        needs.add(stage.ownTask());
      }
      ifPresent(stage.source, open::add);
      Trace extra = stage.trace;
      if (extra != null) {
        ifPresent(extra.other, open::add);
        ifPresent(extra.task, needs::add);
      }
    }
  }

  private static <R> void ifPresent(@Nullable WeakReference<R> link, Consumer<R> action) {
    R target = link == null ? null : link.get();
    if (target != null) {
      action.accept(target);
    }
  }

  @Override
  public <U> CompletableFuture<U> thenApplyAsync(
      Function<? super T, ? extends U> function, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.thenApplyAsync(function, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.thenAcceptAsync(action, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> thenRunAsync(Runnable action, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.thenRunAsync(action, trace.via(executor)));
  }

  @Override
  public <U> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> function, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.handleAsync(function, trace.via(executor)));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> action, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.whenCompleteAsync(action, trace.via(executor)));
  }

  @Override
  public CompletableFuture<T> exceptionallyAsync(
      Function<Throwable, ? extends T> function, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.exceptionallyAsync(function, trace.via(executor)));
  }

  @Override
  public <U> CompletableFuture<U> thenCompose(
      Function<? super T, ? extends CompletionStage<U>> function) {
    Trace trace = new Trace(owner);
    return trace.on(super.thenCompose(trace.composing(function)));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> function) {
    Trace trace = new Trace(owner);
    return trace.on(super.thenComposeAsync(trace.composing(function)));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> function, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.thenComposeAsync(trace.composing(function), trace.via(executor)));
  }

  @Override
  public CompletableFuture<T> exceptionallyCompose(
      Function<Throwable, ? extends CompletionStage<T>> function) {
    Trace trace = new Trace(owner);
    return trace.on(super.exceptionallyCompose(trace.composing(function)));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> function) {
    Trace trace = new Trace(owner);
    return trace.on(super.exceptionallyComposeAsync(trace.composing(function)));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> function, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(
        super.exceptionallyComposeAsync(trace.composing(function), trace.via(executor)));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombine(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> function) {
    return new Trace(owner).and(other).on(super.thenCombine(other, function));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> function) {
    return new Trace(owner).and(other).on(super.thenCombineAsync(other, function));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other,
      BiFunction<? super T, ? super U, ? extends V> function,
      Executor executor) {
    Trace trace = new Trace(owner).and(other);
    return trace.on(super.thenCombineAsync(other, function, trace.via(executor)));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBoth(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
    return new Trace(owner).and(other).on(super.thenAcceptBoth(other, action));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
    return new Trace(owner).and(other).on(super.thenAcceptBothAsync(other, action));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other,
      BiConsumer<? super T, ? super U> action,
      Executor executor) {
    Trace trace = new Trace(owner).and(other);
    return trace.on(super.thenAcceptBothAsync(other, action, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
    return new Trace(owner).and(other).on(super.runAfterBoth(other, action));
  }

  @Override
  public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
    return new Trace(owner).and(other).on(super.runAfterBothAsync(other, action));
  }

  @Override
  public CompletableFuture<Void> runAfterBothAsync(
      CompletionStage<?> other, Runnable action, Executor executor) {
    Trace trace = new Trace(owner).and(other);
    return trace.on(super.runAfterBothAsync(other, action, trace.via(executor)));
  }

  @Override
  public <U> CompletableFuture<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> function, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.applyToEitherAsync(other, function, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.acceptEitherAsync(other, action, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> runAfterEitherAsync(
      CompletionStage<?> other, Runnable action, Executor executor) {
    Trace trace = new Trace(owner);
    return trace.on(super.runAfterEitherAsync(other, action, trace.via(executor)));
  }
}
