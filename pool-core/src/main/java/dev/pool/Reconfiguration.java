package dev.pool;

import dev.pool.internal.engine.Engine;
import java.util.function.Consumer;

/** Remembers which settings of a pool were set, and applies checked changes one at a time. */
final class Reconfiguration {
  private final Engine engine;
  private final boolean scheduler;
  private Draft current;

  Reconfiguration(Engine engine, Draft initial, boolean scheduler) {
    this.engine = engine;
    this.scheduler = scheduler;
    this.current = initial;
  }

  @SuppressWarnings("ReferenceEquality") // The same object means that the change left it alone.
  synchronized void apply(Consumer<? super LiveSettings> change) {
    Draft edited = current.copy();
    change.accept(new LiveChange(edited));
    Draft next = edited.copy(); // Out of reach of a change that has kept its argument.
    if (next.live.blockTimeout == current.live.blockTimeout
        && !SettingsResolver.mayWait(next.live.rejectionPolicy)) {
      next.live.blockTimeout = null; // It belonged to the policy that this change replaces.
    }
    engine.reconfigure(SettingsResolver.resolve(next, scheduler), next.hooks());
    current = next;
  }
}
