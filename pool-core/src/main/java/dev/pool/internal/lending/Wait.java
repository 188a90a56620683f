package dev.pool.internal.lending;

import dev.pool.internal.task.NestedWait;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.BlockedCallers.Caller;
import dev.pool.internal.worker.Worker;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One task's wait that the pool is told of, and the tasks that it needs. */
final class Wait implements NestedWait {
  private record Need(Runnable task, boolean vital) {}

  final Worker worker;

  private final String pool;

  /** Whether it has no time limit, and so has to be refused if it could never end. */
  final boolean endless;

  /** Whether any one of its tasks is enough. */
  final boolean needsOnlyOne;

  /** Its thread among the blocked callers, if it waits for room in the pool and for no future. */
  final @Nullable Caller forRoom;

  private final CompletableFuture<String> refused = new CompletableFuture<>();

  /** Null once closed, as is the next, since a stage that is kept may keep this wait. */
  private volatile @Nullable Queue<Need> needs = new ConcurrentLinkedQueue<>();

  private volatile @Nullable Future<?> awaited;
  private volatile boolean needsUnknown;

  Wait(
      Worker worker,
      @Nullable Future<?> awaited,
      @Nullable Caller forRoom,
      String pool,
      boolean endless) {
    this.worker = worker;
    this.awaited = awaited;
    this.pool = pool;
    this.endless = endless;
    this.needsOnlyOne = awaited == null || Tasks.needsOnlyOne(awaited);
    this.forRoom = forRoom;
  }

  static @Nullable Wait of(Worker worker) {
    return (Wait) worker.nestedWait();
  }

  @Override
  public void needs(Runnable task, boolean vital) {
    Queue<Need> all = needs;
    if (all != null) {
      all.add(new Need(task, vital));
    }
  }

  @Override
  public void needsUnknown() {
    needsUnknown = true;
  }

  boolean hasUnknownNeeds() {
    return needsUnknown;
  }

  /** Returns the first answer that {@code test} gives for a task that has not ended. */
  <T> @Nullable T first(boolean vitalOnly, Function<Runnable, @Nullable T> test) {
    Queue<Need> known = needs;
    if (known == null) {
      return null;
    }
    for (Iterator<Need> all = known.iterator(); all.hasNext(); ) {
      Need need = all.next();
      Runnable task = Tasks.carrierOf(need.task());
      if (task == null) {
        all.remove();
      } else if (need.vital() || !vitalOnly) {
        T answer = test.apply(task);
        if (answer != null) {
          return answer;
        }
      }
    }
    return null;
  }

  @Override
  public boolean isOver() {
    Future<?> future = awaited;
    return needs == null || isRefused() || (future != null && future.isDone());
  }

  @Override
  public CompletableFuture<String> refused() {
    return refused;
  }

  void refuse(String cause) {
    refused.complete(cause);
    LockSupport.unpark(worker.thread());
  }

  @Override
  public IllegalStateException refusal() {
    return new IllegalStateException(
        pool + ": this wait could never end, because " + refused.join());
  }

  @Override
  public void close() {

    awaited = null;
    needs = null;
    if (worker.nestedWait() == this) {
      worker.nestedWait(null);
    }
  }
}
