package dev.pool.internal.task;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.DropReason;
import dev.pool.internal.base.Failures;
import dev.pool.internal.timer.Chore;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the caller of a fan-out shares with the threads that end its items: a list of the items, a
 * count of their ends, and the reason to stop. Nothing here takes a lock.
 *
 * <p>Only the caller adds to the list and waits. Any thread may stop the fan-out, and then cancels
 * the items itself, since the caller may be busy with its input.
 */
final class FanItems {
  private static final int FIRST_PAGE = 16;

  /** No item leaves a smaller page: a look at one that a worker is busy with slows both down. */
  private static final int USUAL_PAGE = 2_048;

  private static final AtomicReferenceFieldUpdater<FanItems, @Nullable Object> STOPPED_BY =
      AtomicReferenceFieldUpdater.newUpdater(FanItems.class, Object.class, "stoppedBy");
  private static final AtomicLongFieldUpdater<Ends> ENDS =
      AtomicLongFieldUpdater.newUpdater(Ends.class, "count");

  /** The list. It only grows, and a full one is replaced, so any thread can walk it. */
  private static final class Page {
    final FanItem<?>[] items;
    volatile int size;

    Page(FanItem<?>[] first, int size, int capacity) {
      this.items = new FanItem<?>[capacity];
      System.arraycopy(first, 0, items, 0, size);
      this.size = size;
    }
  }

  /** Workers write it for every item, so it lies a cache line away from what the caller reads. */
  @SuppressWarnings("UnusedVariable")
  private static final class Ends {
    private long pad0, pad1, pad2, pad3, pad4, pad5, pad6;
    volatile long count;
    private long pad7, pad8, pad9, pad10, pad11, pad12, pad13;
  }

  /** One wait of the caller. It is a job, so that the pool sees what a waiting task needs. */
  private final class Wait extends Job<Boolean> {
    final long ends;
    final boolean forRoom;

    Wait(long ends, boolean forRoom) {
      super(never());
      this.ends = ends;
      this.forRoom = forRoom;
      this.owner = pool;
    }

    @Override
    void nameNeeds(NestedWait nested) {
      Page seen = page;
      for (int i = 0, size = seen.size; i < size; i++) {
        if (!seen.items[i].isDone()) {
          seen.items[i].nameNeeds(nested);
        }
      }
    }
  }

  private final Owner pool;
  private final Failures failures;
  private final Ends ends = new Ends();
  private final Chore cancelling =
      new Chore() {
        @Override
        protected void perform() {
          cancelAll();
        }
      };

  private volatile Page page = new Page(new FanItem<?>[0], 0, FIRST_PAGE);
  private volatile @Nullable Wait wait;
  private volatile @Nullable Object stoppedBy;

  FanItems(Owner pool, Failures failures) {
    this.pool = pool;
    this.failures = failures;
  }

  /** The task of a job that has none, or none yet. */
  static <V extends @Nullable Object> Callable<V> never() {
    return () -> {
      throw new AssertionError("This job has no task.");
    };
  }

  /** Makes sure that {@link #add} needs no memory. Items that have succeeded may leave for it. */
  void reserve(Consumer<FanItem<?>> leaving) {
    Page full = page;
    if (full.size < full.items.length) {
      return;
    }
    if (full.size < USUAL_PAGE) {
      page = new Page(full.items, full.size, Math.min(4 * full.size, USUAL_PAGE));
      return;
    }
    FanItem<?>[] staying = new FanItem<?>[full.size];
    int size = 0;
    for (FanItem<?> item : full.items) {
      if (item.hasSucceeded()) {
        leaving.accept(item);
      } else {
        staying[size++] = item;
      }
    }
    page = new Page(staying, size, Math.max(USUAL_PAGE, 2 * size));
  }

  /** Lists an item that the pool has accepted. Before that, a cancel would count as a drop. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the caller writes it.
  void add(FanItem<?> item) {
    Page open = page;
    open.items[open.size] = item;
    open.size++;
    // Look after listing. Otherwise:
    //   worker: starts the item
    //   other:  stops the fan-out, and cancels all that are listed
    //   caller: lists the item, which nobody interrupts
    if (isStopped()) {
      interrupt(item);
    }
  }

  /** Returns the items, but for some that have succeeded. */
  List<FanItem<?>> listed() {
    Page seen = page;
    return Arrays.asList(seen.items).subList(0, seen.size);
  }

  /** For a fan-out whose items have all ended. It needs no memory. */
  boolean anyFailed() {
    Page seen = page;
    for (int i = 0; i < seen.size; i++) {
      if (seen.items[i].ownFailure() != null) {
        return true;
      }
    }
    return false;
  }

  long ended() {
    return ends.count;
  }

  void oneEnded() {
    long count = ENDS.incrementAndGet(ends);
    Wait waiting = wait;
    if (waiting != null && count >= waiting.ends) {
      waiting.complete(true);
    }
  }

  void oneLeftTheQueue() {
    Wait waiting = wait;
    if (waiting != null && waiting.forRoom) {
      waiting.complete(true);
    }
  }

  /** Waits until so many items have ended in all. */
  void awaitEnds(long count) throws InterruptedException {
    if (ended() < count) {
      await(new Wait(count, false), FOREVER);
    }
  }

  /**
   * The same, or until an item leaves the queue. If none is queued, only other tasks can make room,
   * and they tell nobody here: then it waits no longer than the patience.
   */
  void awaitEndsOrRoom(long count, long patience) throws InterruptedException {
    await(new Wait(count, true), patience);
  }

  private void await(Wait next, long patience) throws InterruptedException {
    wait = next;
    try {
      // Look after showing the wait. Otherwise:
      //   caller: finds an item unfinished, or queued
      //   worker: ends or takes it, and sees no wait
      //   caller: parks for ever
      if (ended() < next.ends) {
        next.await(next.forRoom && isNewestQueued() ? FOREVER : patience);
      }
    } finally {
      wait = null;
    }
  }

  private boolean isNewestQueued() {
    Page seen = page;
    return seen.size > 0 && seen.items[seen.size - 1].isQueued();
  }

  boolean isStopped() {
    return stoppedBy != null;
  }

  /** Returns what the first {@link #stop} was given. */
  @Nullable Object stoppedBy() {
    return stoppedBy;
  }

  /** Cancels and interrupts all items, unless an earlier call has. Never throws. */
  void stop(Object reason) {
    if (stoppedBy == null && STOPPED_BY.compareAndSet(this, null, reason)) {
      pool.seeThrough(cancelling);
    }
  }

  private void cancelAll() {
    Page seen = page;
    int size = seen.size;
    // The waiting ones first, or each thread that an interrupt frees would compete for them.
    for (int i = 0; i < size; i++) {
      seen.items[i].cancelIfWaiting(DropReason.CANCELLED);
    }
    for (int i = 0; i < size; i++) {
      interrupt(seen.items[i]);
    }
  }

  private void interrupt(FanItem<?> item) {
    try {
      item.cancelForUser(true);
    } catch (RuntimeException failure) {
      failures.reportHook(failure); // An interrupt can run the user's code, in a thread or channel.
    }
  }
}
