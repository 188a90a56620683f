package dev.pool.internal.queue;

/**
 * Opens an {@link Entry}'s slot to containers in other packages, without adding to a future's
 * methods.
 */
public final class Places {
  private Places() {}

  public static int slotOf(Entry entry) {
    return entry.slot;
  }

  public static void move(Entry entry, int slot) {
    entry.slot = slot;
  }
}
