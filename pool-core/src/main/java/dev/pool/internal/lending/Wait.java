package dev.pool.internal.lending;

import dev.pool.internal.task.NestedWait;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.Worker;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One task's wait that the pool is told of, and the tasks that it needs. */
final class Wait implements NestedWait {
  private record Need(Runnable task, boolean vital) {}

  final Worker worker;
  private final BooleanSupplier ended;
  private final String pool;

  /** Whether it has no time limit, and so has to be refused if it could never end. */
  final boolean endless;

  /** Whether any one of its tasks is enough. */
  final boolean needsOnlyOne;

  private final CompletableFuture<String> refused = new CompletableFuture<>();
  private final Queue<Need> needs = new ConcurrentLinkedQueue<>();
  private volatile boolean needsUnknown;
  private volatile boolean closed;

  Wait(Worker worker, BooleanSupplier ended, String pool, boolean endless, boolean needsOnlyOne) {
    this.worker = worker;
    this.ended = ended;
    this.pool = pool;
    this.endless = endless;
    this.needsOnlyOne = needsOnlyOne;
  }

  static @Nullable Wait of(Worker worker) {
    return (Wait) worker.nestedWait();
  }

  @Override
  public void needs(Runnable task, boolean vital) {
    needs.add(new Need(task, vital));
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
    for (Iterator<Need> all = needs.iterator(); all.hasNext(); ) {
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
    return closed || isRefused() || ended.getAsBoolean();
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
    closed = true;
    if (worker.nestedWait() == this) {
      worker.nestedWait(null);
    }
  }
}
