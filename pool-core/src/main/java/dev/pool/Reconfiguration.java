package dev.pool;

import dev.pool.internal.engine.Engine;
import java.util.function.Consumer;

/**
 * Remembers which settings of a pool were set, and applies checked changes to them one at a time.
 */
final class Reconfiguration {
  private final Engine engine;
  private final boolean scheduler;
  private PoolBuilder current;

  Reconfiguration(Engine engine, PoolBuilder builder, boolean scheduler) {
    this.engine = engine;
    this.scheduler = scheduler;
    this.current = builder.copy();
  }

  @SuppressWarnings("ReferenceEquality") // The same object means that the change left it alone.
  synchronized void apply(Consumer<? super LiveSettings> change) {
    PoolBuilder draft = current.copy();
    change.accept(draft);
    if (draft.blockTimeout == current.blockTimeout
        && !SettingsResolver.mayWait(draft.rejectionPolicy)) {
      draft.blockTimeout = null; // It belonged to the policy that this change replaces.
    }
    PoolSettings settings = SettingsResolver.resolve(draft, scheduler);
    current = draft.copy();
    engine.reconfigure(settings, draft.hooks());
  }
}
