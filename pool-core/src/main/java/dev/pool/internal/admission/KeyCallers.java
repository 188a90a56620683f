package dev.pool.internal.admission;

import dev.pool.internal.sync.Chain;
import dev.pool.internal.worker.BlockedCallers.Caller;
import org.jspecify.annotations.Nullable;

/**
 * The callers that wait for room for a task of one key. The monitor of its {@link Shelf} guards it.
 *
 * <p>The pool's own threads have a line to themselves. Once the key is free they can lend their
 * place, so they must hear of that even while an earlier caller from outside finds no room.
 */
final class KeyCallers {
  static final class Waiter extends Chain.Link {
    final Caller caller;
    private final boolean mayLend;

    Waiter(Caller caller, boolean mayLend) {
      this.caller = caller;
      this.mayLend = mayLend;
    }
  }

  private final Chain<Waiter> lenders = new Chain<>();
  private final Chain<Waiter> others = new Chain<>();
  private volatile @Nullable Waiter firstLender;
  private volatile @Nullable Waiter firstOther;

  void add(Waiter waiter) {
    (waiter.mayLend ? lenders : others).addLast(waiter);
    noteFirsts();
  }

  void remove(Waiter waiter) {
    (waiter.mayLend ? lenders : others).remove(waiter);
    noteFirsts();
  }

  private void noteFirsts() {
    firstLender = lenders.first();
    firstOther = others.first();
  }

  boolean isEmpty() {
    return firstLender == null && firstOther == null;
  }

  /** Wakes the first of each line. It needs no monitor. */
  void wake() {
    wake(firstOther);
    wake(firstLender);
  }

  private static void wake(@Nullable Waiter waiter) {
    if (waiter != null) {
      waiter.caller.wake();
    }
  }
}
