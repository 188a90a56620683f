package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a stage that derives from a {@link TracedFuture} needs besides its source. For an
 * asynchronous stage it is also the executor that the JDK sees and the task that the real one gets,
 * which saves each stage of a chain three objects.
 */
final class Trace extends Step implements Executor {
  private @Nullable Executor executor;
  private volatile @Nullable WeakReference<TracedFuture<?>> other;
  private volatile boolean otherIsForeign;

  /** Null until the JDK has made it, which may be after its work has begun. */
  private volatile @Nullable CompletableFuture<?> stage;

  /** Why a pool has given its task back. */
  private volatile @Nullable String abandoned;

  /** Notes that the stage needs a second one. */
  Trace and(@Nullable CompletionStage<?> second) {
    if (!(second instanceof TracedFuture<?> traced)) {
      // A subclass may refuse to say, as a minimal stage does.
      otherIsForeign =
          second == null
              || second.getClass() != CompletableFuture.class
              || !((Future<?>) second).isDone();
    } else if (!traced.isDone()) {
      other = new WeakReference<>(traced);
    }
    tellWatchers();
    return this;
  }

  /** Notes that the stage needs whichever one the function returns. */
  <A, S extends CompletionStage<?>> Function<A, S> composing(Function<A, S> function) {
    requireNonNull(function, "function");
    return input -> {
      S inner = function.apply(input);
      and(inner);
      return inner;
    };
  }

  /** Notes that the stage needs a thread of this executor. */
  Executor via(Executor real) {
    executor = requireNonNull(real, "executor");
    return this;
  }

  @Override
  public void execute(Runnable work) {
    Executor real = requireNonNull(executor);
    executor = null;
    beginWait(work);
    tellWatchers();
    real.execute(this);
  }

  /** Ties this to its stage, and returns that. */
  <U extends @Nullable Object> CompletableFuture<U> on(CompletableFuture<U> derived) {
    // A stage that takes either of two futures derives from the one that has ended, if any.
    if (derived instanceof TracedFuture<U> traced) {
      traced.trace = this;
    }
    stage = derived;
    endIfAbandoned(); // The step may have been given back before its stage was known.
    return derived;
  }

  private void tellWatchers() {
    if (stage instanceof TracedFuture<?> traced) {
      traced.tellWatchers(this);
    }
  }

  /** Names its own needs, and returns the second stage if that has needs too. */
  @Nullable TracedFuture<?> tell(NestedWait wait, boolean vital) {
    if (carrier != null) {
      wait.needs(this, vital);
    }
    if (otherIsForeign) {
      wait.needsUnknown();
    }
    return TracedFuture.target(other);
  }

  @Override
  void endStage(String why) {
    abandoned = why;
    endIfAbandoned();
  }

  private void endIfAbandoned() {
    CompletableFuture<?> known = stage;
    String reason = abandoned;
    if (known != null && reason != null) {
      Stage.drop(known, reason);
    }
  }
}
