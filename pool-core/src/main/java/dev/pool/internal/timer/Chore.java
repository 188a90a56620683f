package dev.pool.internal.timer;

import dev.pool.internal.sync.Chain;

/**
 * A step that the {@link Notifier} can take over. It is made before the commit that it follows, so
 * handing it over needs no memory.
 */
public abstract class Chore extends Chain.Link {
  /** If it throws a {@code VirtualMachineError}, it is called again, perhaps on another thread. */
  protected abstract void perform();

  public static Chore of(Runnable step) {
    return new Chore() {
      @Override
      protected void perform() {
        step.run();
      }
    };
  }
}
