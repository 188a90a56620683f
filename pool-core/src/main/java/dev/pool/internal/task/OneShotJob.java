package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import dev.pool.internal.sync.Entries;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A timer that fires once. By then it has often reached the old generation, where storing a
 * reference in it costs G1 more than all the rest of its run. So it is told neither its segment nor
 * its thread: both are looked up if a cancel needs them.
 */
public final class OneShotJob<V extends @Nullable Object> extends TimerJob<V> {
  public OneShotJob(Callable<V> callable, long dueAt) {
    super(callable, dueAt);
    Entries.findOnDemand(this);
  }

  public OneShotJob(Runnable runnable, long dueAt) {
    super(runnable, dueAt);
    Entries.findOnDemand(this);
  }

  @Override
  public boolean isWithdrawn() {
    return isCancelled() && cancelReason() == DropReason.CANCELLED;
  }

  /** Only the worker that took it from the queue can be here, and it needs its slot no more. */
  @Override
  boolean becomeRunner(int worker) {
    Entries.slot(this, worker);
    return true;
  }

  @Override
  @Nullable Thread runner() {
    // While it waits, its slot is that in the timer.
    return isWaiting() ? null : requireNonNull(owner).threadOf(Entries.slotOf(this));
  }
}
