package dev.pool.internal.admission;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Spreads a pool's keys over many shelves, made on first use, so that few keys share a lock. */
final class Shelves {
  private static final int BITS = 10;
  private static final int COUNT = 1 << BITS;

  private volatile @Nullable AtomicReferenceArray<@Nullable Shelf> shelves;

  Shelf of(int hash) {
    int index = (hash ^ (hash >>> BITS) ^ (hash >>> (2 * BITS))) & (COUNT - 1);
    AtomicReferenceArray<@Nullable Shelf> all = shelves;
    Shelf shelf = all == null ? null : all.get(index);
    return shelf == null ? make(index) : shelf;
  }

  boolean areUnused() {
    return shelves == null;
  }

  private synchronized Shelf make(int index) {
    AtomicReferenceArray<@Nullable Shelf> all = shelves;
    if (all == null) {
      all = new AtomicReferenceArray<>(COUNT);
      shelves = all;
    }
    Shelf shelf = all.get(index);
    if (shelf == null) {
      shelf = new Shelf();
      all.set(index, shelf);
    }
    return shelf;
  }

  /** Visits each lane under its monitor. */
  void forEach(Consumer<Lane> action) {
    AtomicReferenceArray<@Nullable Shelf> all = shelves;
    for (int index = 0; all != null && index < COUNT; index++) {
      Shelf shelf = all.get(index);
      if (shelf != null) {
        synchronized (shelf) {
          shelf.forEach(action);
        }
      }
    }
  }
}
