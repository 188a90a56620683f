package dev.pool.internal.sync;

import org.jspecify.annotations.Nullable;

/** Opens an {@link Entry}'s fields to other packages, without adding to a future's methods. */
public final class Entries {
  /** The holder of an entry that a FIFO queue has to look for. */
  public static final Object ON_DEMAND = new Object();

  private Entries() {}

  /** Spares a new entry the store of its holder, until some entry of this kind is looked for. */
  public static void findOnDemand(Entry entry) {
    entry.holder = ON_DEMAND;
  }

  public static @Nullable Object holderOf(Entry entry) {
    return entry.holder;
  }

  public static void holder(Entry entry, @Nullable Object holder) {
    entry.holder = holder;
  }

  public static int slotOf(Entry entry) {
    return entry.slot;
  }

  public static void slot(Entry entry, int slot) {
    entry.slot = slot;
  }
}
