package dev.pool.internal.task;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.internal.base.Failures;
import dev.pool.internal.base.RunState;
import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.Headroom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code map} or {@code forEach}, or one task group, as its caller's thread sees it.
 *
 * <p>The caller gives the pool one job for each item, and is held back by its limit, by the
 * read-ahead and by a full pool. Whatever goes wrong takes one path: it <b>stops</b> the fan-out,
 * which cancels the items; the caller <b>drains</b> it, by waiting until each has really ended; and
 * only then is the caller <b>told</b>, with all failures in one exception.
 */
public final class FanOut {
  /** The way into the pool, past its rejection policy. */
  public interface Gate {
    void prepare(Job<?> job, TaskOptions options);

    boolean offer(Job<?> job);

    void awaitRoom(Job<?> job, long patience);
  }

  /** What is done with each item. */
  public interface Work<T extends @Nullable Object, R extends @Nullable Object> {
    R apply(T item) throws Exception;
  }

  private static final int READ_AHEAD = 1_024;

  // How soon a full pool is asked again while all the items in it are running.
  private static final long FIRST_PATIENCE_NANOS = 1_000_000;
  private static final long LONGEST_PATIENCE_NANOS = 32_000_000;

  private static final Object CLOSED = new Object();

  private final Gate gate;
  private final RunState runState;
  private final TaskOptions options;
  private final int limit;
  private final FanItems items;

  /** How many items the pool has accepted. */
  private long forked;

  /** Up to this many there is no need to look at the count of ends, which workers write. */
  private long allowed;

  private @Nullable Throwable told;

  /** The items before this one have been joined. */
  private volatile long joined;

  public FanOut(
      Owner owner,
      Gate gate,
      RunState runState,
      Failures failures,
      TaskOptions options,
      int limit) {
    Headroom.require();
    if (limit < 1) {
      throw new IllegalArgumentException("The limit must be at least 1, but is " + limit + ".");
    }
    this.gate = gate;
    this.runState = runState;
    this.options = options;
    this.limit = limit;
    this.items = new FanItems(owner, failures);
  }

  public <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Iterable<? extends T> input, Work<T, R> work) {
    Results<R> results = new Results<>();
    Consumer<FanItem<?>> keep = item -> results.put(Math.toIntExact(item.index), item.result());
    runAll(input, work, keep);
    items.listed().forEach(keep);
    return results;
  }

  public <T extends @Nullable Object> void forEach(Iterable<? extends T> input, Work<T, ?> work) {
    runAll(input, work, item -> {});
  }

  private <T extends @Nullable Object, R extends @Nullable Object> void runAll(
      Iterable<? extends T> input, Work<T, R> work, Consumer<FanItem<?>> leaving) {
    try {
      Iterator<? extends T> unread = input.iterator();
      while (awaitTurn(true) && unread.hasNext()) {
        admit(new FanItem<>(items, forked, work, unread.next()), leaving);
      }
      items.awaitEnds(forked);
    } catch (Throwable failure) {
      throw tell(failure);
    }
    if (items.isStopped()) {
      throw tell(null);
    }
  }

  /** After a stop it starts nothing, and leaves the telling to {@link #join}. */
  public <R extends @Nullable Object> Supplier<R> fork(Callable<R> task) {
    Headroom.require();
    Forked<R> result = new Forked<>(task);
    try {
      if (awaitTurn(false)) {
        admit(result.item, item -> {});
      }
    } catch (Throwable failure) {
      throw tell(failure);
    }
    return result;
  }

  /** It keeps the result in its item's place, so a group holds none that the user has let go of. */
  private final class Forked<R extends @Nullable Object> implements Supplier<R> {
    final FanItem<Boolean> item;
    private @Nullable R result;

    Forked(Callable<R> task) {
      item = new FanItem<>(items, forked, this::run, task);
    }

    private Boolean run(Callable<R> task) throws Exception {
      result = task.call();
      return true;
    }

    @Override
    @SuppressWarnings("NullAway") // It is null only where R allows it.
    public R get() {
      if (item.index < joined && item.hasSucceeded()) {
        return result;
      }
      throw new IllegalStateException(
          items.isStopped()
              ? "This task has no result, because its group failed or was closed before a join."
              : "Call join() on the group before you read the result of a task.");
    }
  }

  public void join() {
    Headroom.require();
    try {
      items.awaitEnds(forked);
    } catch (Throwable failure) {
      throw tell(failure);
    }
    joined = forked;
    if (items.isStopped()) {
      throw tell(null);
    }
  }

  /** Cancels what is left, and tells of a failure that the caller has not heard of. */
  public void close() {
    // It asks for no headroom: it must end the tasks, and has the room that the constructor found.
    items.stop(CLOSED);
    drain();
    if (told == null && (items.stoppedBy() != CLOSED || items.anyFailed())) {
      throw tell(null);
    }
  }

  /** Waits until one more item may be under way. Returns false after a stop. */
  private boolean awaitTurn(boolean readsAhead) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (forked == allowed) {
      // Items that have a thread are not ahead, so a pool with more threads can use them all.
      int window =
          readsAhead ? Math.min(limit, Math.max(READ_AHEAD, runState.workers() + 1)) : limit;
      if (forked - items.ended() >= window) {
        // Sleep through half of those that no thread can be running, and so wake less often.
        int ends = Math.max(1, (window - runState.config().max) / 2);
        items.awaitEnds(forked - window + ends);
      }
      allowed = items.ended() + window;
    }
    return !items.isStopped();
  }

  private void admit(FanItem<?> item, Consumer<FanItem<?>> leaving) throws InterruptedException {
    items.reserve(leaving);
    boolean accepted = false;
    try {
      gate.prepare(item, options);
      accepted = gate.offer(item) || admitToFullPool(item);
    } finally {
      if (!accepted) {
        Tasks.disown(item);
      }
    }
    if (accepted) {
      forked++;
      items.add(item);
    }
  }

  /** Returns false after a stop. */
  private boolean admitToFullPool(FanItem<?> item) throws InterruptedException {
    long patience = FIRST_PATIENCE_NANOS;
    // The ends are read first, since an item that fails stops the fan-out before it ends.
    for (long ended = items.ended(); !items.isStopped(); ended = items.ended()) {
      if (ended == forked) {
        awaitRoom(item);
        return true;
      }
      if (gate.offer(item)) {
        return true;
      }
      items.awaitEndsOrRoom(ended + 1, patience);
      patience = Math.min(2 * patience, LONGEST_PATIENCE_NANOS);
    }
    return false;
  }

  private void awaitRoom(FanItem<?> item) throws InterruptedException {
    try {
      gate.awaitRoom(item, FOREVER);
    } catch (RejectedExecutionException refusal) {
      if (refusal.getCause() instanceof InterruptedException interrupt) {
        throw interrupt;
      }
      throw refusal;
    }
  }

  /** Stops, drains and throws. The argument is what went wrong on this thread, if anything. */
  private RuntimeException tell(@Nullable Throwable own) {
    if (own != null) {
      items.stop(own);
    }
    if (own instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    drain();
    if (told == null) {
      try {
        told = describe(own);
      } catch (VirtualMachineError noRoom) {
        told = noRoom;
      }
    }
    throw DecoratedCall.<RuntimeException>rethrow(told);
  }

  /** Waits until every item has ended, whatever happens to this thread. */
  private void drain() {
    boolean interrupted = false;
    while (items.ended() < forked) {
      interrupted |= Thread.interrupted();
      try {
        items.awaitEnds(forked);
      } catch (InterruptedException e) {
        interrupted = true;
      } catch (IllegalStateException | VirtualMachineError cannotWait) {
        interrupted |= Thread.interrupted();
        Backoff.afterError();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Puts all that went wrong in one exception. */
  private Throwable describe(@Nullable Throwable own) {
    Object reason = items.stoppedBy();
    List<Throwable> failures = new ArrayList<>();
    if (reason instanceof FanItem<?> first) {
      failures.add(first.cause());
    } else if (reason instanceof Throwable first) {
      failures.add(first);
    }
    for (FanItem<?> item : items.listed()) {
      Throwable failure = item.ownFailure();
      // What a task throws because a close has cancelled it is no news to whoever closed.
      failure = failure != null || reason == CLOSED ? failure : item.lateFailure();
      if (failure != null) {
        failures.add(failure);
      }
    }
    if (own != null) {
      failures.add(own);
    }

    Throwable first = failures.get(0);
    boolean asItIs = reason instanceof RuntimeException || reason instanceof Error;
    Throwable whole = asItIs ? first : new CompletionException(first);
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    seen.add(first);
    for (Throwable later : failures) {
      if (seen.add(later)) {
        whole.addSuppressed(later);
      }
    }
    return whole;
  }
}
