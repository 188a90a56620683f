package dev.pool.internal.worker;

import dev.pool.internal.sync.Chain;
import org.jspecify.annotations.Nullable;

/** One worker's share of the wake-up protocol; see {@link IdleWorkers}. */
final class Berth extends Chain.Link {
  volatile @Nullable Thread thread;

  /** The task that the worker was started or woken for. */
  volatile @Nullable Runnable handed;

  /** Whether it is on the stack of idle workers. */
  private volatile boolean idle;

  private final Runnable onChange;

  /** Whether the last wait for a task lasted the whole keep-alive. */
  boolean timedOut;

  /** When it was last called for. It races, and only steers whether the worker spins. */
  long calledAt;

  boolean spins = true;

  /** How many tasks it had run when it last ran out of them. */
  long streakStart;

  final Pace.Sample sample = new Pace.Sample();

  Berth(Runnable onChange) {
    this.onChange = onChange;
  }

  boolean isIdle() {
    return idle;
  }

  void setIdle(boolean onStack) {
    idle = onStack;
    onChange.run();
  }
}
