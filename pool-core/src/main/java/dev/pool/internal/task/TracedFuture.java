package dev.pool.internal.task;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CompletableFuture} that can tell a wait which tasks it needs. Every way to derive a
 * stage that brings in a second stage or an executor is overridden to note it. A wait walks the
 * pending stages once, and each tells it of what it comes to need later. Links to earlier stages
 * are weak: a pending stage is kept alive by what will complete it, and a finished one not by its
 * successors.
 */
@SuppressWarnings("NullAway") // CompletableFuture's type parameters are not annotated.
abstract class TracedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  final Owner owner;
  // Both are set before the stage is given to anybody.
  private @Nullable WeakReference<TracedFuture<?>> source;
  @Nullable Trace trace;

  private volatile @Nullable Watcher watchers;

  TracedFuture(Owner owner) {
    this.owner = owner;
  }

  /** A wait that needs a stage, and the other waits that do. */
  private record Watcher(NestedWait nested, boolean vital, @Nullable Watcher next, int count) {
    Watcher(NestedWait nested, boolean vital, @Nullable Watcher next) {
      this(nested, vital, next, next == null ? 1 : next.count + 1);
    }
  }

  /**
   * Tells the waits on this stage of a new need. That is written first; a wait does the reverse.
   */
  final void tellWatchers(Trace needs) {
    for (Watcher watcher = watchers; watcher != null; watcher = watcher.next()) {
      if (!watcher.nested().isOver()) {
        nameNeeds(watcher.nested(), watcher.vital(), needs.tell(watcher.nested(), watcher.vital()));
      }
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
  final void nameNeeds(NestedWait wait) {
    nameNeeds(wait, true, this);
  }

  /** What lies behind a stage with a timeout is not vital. */
  private static void nameNeeds(NestedWait wait, boolean vital, @Nullable TracedFuture<?> start) {
    record Open(@Nullable TracedFuture<?> stage, boolean vital) {}
    Set<TracedFuture<?>> seen = new HashSet<>();
    Deque<Open> open = new ArrayDeque<>(List.of(new Open(start, vital)));
    for (Open next = open.poll(); next != null; next = open.poll()) {
      TracedFuture<?> stage = next.stage();
      boolean isVital = stage != null && next.vital() && !stage.hasTimeout();
      if (stage == null || stage.isDone() || !seen.add(stage)) {
        continue;
      }
      stage.addWatcher(wait, isVital);
      if (stage.ownTask() != null) {
        wait.needs(stage.ownTask(), isVital);
      }
      open.add(new Open(target(stage.source), isVital));
      if (stage.trace != null) {
        open.add(new Open(stage.trace.tell(wait, isVital), isVital));
      }
    }
  }

  /** Whenever the list has doubled, those whose wait is over are let go. */
  private synchronized void addWatcher(NestedWait wait, boolean vital) {
    Watcher kept = watchers;
    if (kept != null && Integer.bitCount(kept.count()) == 1) {
      kept = null;
      for (Watcher earlier = watchers; earlier != null; earlier = earlier.next()) {
        if (!earlier.nested().isOver()) {
          kept = new Watcher(earlier.nested(), earlier.vital(), kept);
        }
      }
    }
    watchers = new Watcher(wait, vital, kept);
  }

  static <R> @Nullable R target(@Nullable WeakReference<R> link) {
    return link == null ? null : link.get();
  }

  @Override
  public <U> CompletableFuture<U> thenApplyAsync(
      Function<? super T, ? extends U> function, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.thenApplyAsync(function, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.thenAcceptAsync(action, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> thenRunAsync(Runnable action, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.thenRunAsync(action, trace.via(executor)));
  }

  @Override
  public <U> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> function, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.handleAsync(function, trace.via(executor)));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> action, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.whenCompleteAsync(action, trace.via(executor)));
  }

  @Override
  public CompletableFuture<T> exceptionallyAsync(
      Function<Throwable, ? extends T> function, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.exceptionallyAsync(function, trace.via(executor)));
  }

  @Override
  public <U> CompletableFuture<U> thenCompose(
      Function<? super T, ? extends CompletionStage<U>> function) {
    Trace trace = new Trace();
    return trace.on(super.thenCompose(trace.composing(function)));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> function) {
    Trace trace = new Trace();
    return trace.on(super.thenComposeAsync(trace.composing(function)));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> function, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.thenComposeAsync(trace.composing(function), trace.via(executor)));
  }

  @Override
  public CompletableFuture<T> exceptionallyCompose(
      Function<Throwable, ? extends CompletionStage<T>> function) {
    Trace trace = new Trace();
    return trace.on(super.exceptionallyCompose(trace.composing(function)));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> function) {
    Trace trace = new Trace();
    return trace.on(super.exceptionallyComposeAsync(trace.composing(function)));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> function, Executor executor) {
    Trace trace = new Trace();
    return trace.on(
        super.exceptionallyComposeAsync(trace.composing(function), trace.via(executor)));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombine(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> function) {
    return new Trace().and(other).on(super.thenCombine(other, function));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> function) {
    return new Trace().and(other).on(super.thenCombineAsync(other, function));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other,
      BiFunction<? super T, ? super U, ? extends V> function,
      Executor executor) {
    Trace trace = new Trace().and(other);
    return trace.on(super.thenCombineAsync(other, function, trace.via(executor)));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBoth(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
    return new Trace().and(other).on(super.thenAcceptBoth(other, action));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
    return new Trace().and(other).on(super.thenAcceptBothAsync(other, action));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other,
      BiConsumer<? super T, ? super U> action,
      Executor executor) {
    Trace trace = new Trace().and(other);
    return trace.on(super.thenAcceptBothAsync(other, action, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
    return new Trace().and(other).on(super.runAfterBoth(other, action));
  }

  @Override
  public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
    return new Trace().and(other).on(super.runAfterBothAsync(other, action));
  }

  @Override
  public CompletableFuture<Void> runAfterBothAsync(
      CompletionStage<?> other, Runnable action, Executor executor) {
    Trace trace = new Trace().and(other);
    return trace.on(super.runAfterBothAsync(other, action, trace.via(executor)));
  }

  @Override
  public <U> CompletableFuture<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> function, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.applyToEitherAsync(other, function, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.acceptEitherAsync(other, action, trace.via(executor)));
  }

  @Override
  public CompletableFuture<Void> runAfterEitherAsync(
      CompletionStage<?> other, Runnable action, Executor executor) {
    Trace trace = new Trace();
    return trace.on(super.runAfterEitherAsync(other, action, trace.via(executor)));
  }
}
