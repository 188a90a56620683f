package dev.pool.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import dev.pool.internal.queue.Places;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A timer that fires once. By then it has often reached the old generation, where storing a
 * reference in it costs G1 more than all the rest of its run. So it is told neither its segment nor
 * its thread: both are looked up if a cancel needs them.
 */
final class OneShotJob<V extends @Nullable Object> extends TimerJob<V> {
  OneShotJob(Callable<V> callable, long delay) {
    super(callable, delay);
    Places.findOnDemand(this);
  }

  OneShotJob(Runnable runnable, long delay) {
    super(runnable, delay);
    Places.findOnDemand(this);
  }

  /** Only the worker that took it from the queue can be here, and it needs its slot no more. */
  @Override
  boolean becomeRunner(@Nullable Worker worker) {
    Places.move(this, requireNonNull(worker).number);
    return true;
  }

  @Override
  @Nullable Thread runner() {
    // While it waits, its slot is that in the timer.
    return isWaiting() ? null : requireNonNull(engine).workers.threadOf(Places.slotOf(this));
  }

  @Override
  void neverRuns(DropReason reason) {
    Engine owner = requireNonNull(engine);
    if (reason == DropReason.CANCELLED && requireNonNull(owner.scheduling).withdrawFresh(this)) {
      owner.placeFreed();
    } else {
      super.neverRuns(reason);
    }
  }
}
