package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.sync.Entry;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a stage that derives from a {@link TracedFuture} needs besides its source. */
class Trace extends Entry {
  private volatile @Nullable WeakReference<TracedFuture<?>> other;
  private volatile boolean otherIsForeign;

  /** Null until the JDK has made it, which may be after its work has begun. */
  volatile @Nullable CompletableFuture<?> stage;

  /** Notes that the stage needs a second one. */
  final Trace and(@Nullable CompletionStage<?> second) {
    if (!(second instanceof TracedFuture<?> traced)) {
      // A subclass may refuse to say, as a minimal stage does.
      boolean plain = second != null && second.getClass() == CompletableFuture.class;
      otherIsForeign = !(plain && ((Future<?>) second).isDone());
    } else if (!traced.isDone()) {
      other = new WeakReference<>(traced);
    }
    tellWatchers();
    return this;
  }

  /** Notes that the stage needs whichever one the function returns. */
  final <A, S extends CompletionStage<?>> Function<A, S> composing(Function<A, S> function) {
    requireNonNull(function, "function");
    return input -> {
      S inner = function.apply(input);
      and(inner);
      return inner;
    };
  }

  /** Ties this to its stage, and returns that. */
  <U extends @Nullable Object> CompletableFuture<U> on(CompletableFuture<U> derived) {
    // A stage that takes either of two futures derives from the one that has ended, if any.
    if (derived instanceof TracedFuture<U> traced) {
      traced.trace = this;
    }
    stage = derived;
    return derived;
  }

  final void tellWatchers() {
    if (stage instanceof TracedFuture<?> traced) {
      traced.tellWatchers(this);
    }
  }

  /** Names its own needs, and returns the second stage if that has needs too. */
  @Nullable TracedFuture<?> tell(NestedWait wait, boolean vital) {
    if (otherIsForeign) {
      wait.needsUnknown();
    }
    return TracedFuture.target(other);
  }
}
