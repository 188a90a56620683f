package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The future of {@code invokeAny}: the first result among its entrants, or the last failure. */
final class Race<T extends @Nullable Object> extends Job<T> {
  final List<Job<T>> entrants = new ArrayList<>();
  private final AtomicInteger left;

  Race(Owner owner, Collection<? extends Callable<T>> tasks) {
    super(
        () -> {
          throw new AssertionError("A race is decided by its entrants and never run.");
        });
    for (Callable<T> task : tasks) {
      entrants.add(new Entrant(task));
    }
    if (entrants.isEmpty()) {
      throw new IllegalArgumentException("invokeAny needs at least one task.");
    }
    left = new AtomicInteger(entrants.size());
    this.owner = owner;
    markWatched();
  }

  @Override
  void nameNeeds(NestedWait wait) {
    entrants.forEach(entrant -> entrant.nameNeeds(wait));
  }

  private final class Entrant extends Job<T> {
    Entrant(Callable<T> task) {
      super(task);
    }

    @Override
    protected void done() {
      if (!isCancelled() && failure() == null) {
        Race.this.complete(result());
      } else if (left.decrementAndGet() == 0) {
        Race.this.fail(isCancelled() ? cancellation() : requireNonNull(failure()));
      }
    }

    private Throwable cancellation() {
      try {
        return new CancellationException(cancelMessage(cancelReason()));
      } catch (VirtualMachineError noRoom) {
        return noRoom;
      }
    }
  }
}
