package dev.pool.internal.queue;

/** Opens an {@link Entry}'s fields to other packages, without adding to a future's methods. */
public final class Places {
  /** The place of an entry that a FIFO queue has to look for. */
  static final Object ON_DEMAND = new Object();

  private Places() {}

  /** Spares a new entry the store of its place, until some entry of this kind is looked for. */
  public static void findOnDemand(Entry entry) {
    entry.place = ON_DEMAND;
  }

  public static int slotOf(Entry entry) {
    return entry.slot;
  }

  public static void move(Entry entry, int slot) {
    entry.slot = slot;
  }
}
