package dev.pool.internal.queue;

import org.jspecify.annotations.Nullable;

/** Opens an {@link Entry} to containers in other packages, without adding to a future's methods. */
public final class Places {
  private Places() {}

  public static @Nullable Object placeOf(Entry entry) {
    return entry.place;
  }

  public static int slotOf(Entry entry) {
    return entry.slot;
  }

  public static void put(Entry entry, @Nullable Object place, int slot) {
    entry.place = place;
    entry.slot = slot;
  }

  public static void move(Entry entry, int slot) {
    entry.slot = slot;
  }
}
