package dev.pool.internal.task;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.DropReason;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Headroom;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code invokeAll} or {@code invokeAny}. Whatever it leaves unfinished, it cancels.
 */
public final class Batch {
  /** The way into the pool. */
  public interface Gate {
    /** No wait for room outlasts the patience. */
    void submit(Job<?> job, TaskOptions options, long patience);

    boolean isClosed();
  }

  private final Owner owner;
  private final Gate gate;
  private final boolean timed;
  private final long deadline;

  public Batch(Owner owner, Gate gate, long patience) {
    Headroom.require();
    this.owner = owner;
    this.gate = gate;
    this.timed = patience != FOREVER;
    this.deadline = Clock.in(patience);
  }

  private long patience() {
    return timed ? Math.max(0, deadline - Clock.now()) : FOREVER;
  }

  public void invokeAll(List<? extends Job<?>> jobs) throws InterruptedException {
    try {
      if (!submit(jobs, () -> false)) {
        return;
      }
      // From the back: by the time the last has ended most others have, so this parks about once.
      for (int i = jobs.size() - 1; i >= 0; i--) {
        Job<?> job = jobs.get(i);
        if (!job.hasOutcome()) {
          job.await(patience());
          if (!job.hasOutcome()) {
            return;
          }
        }
      }
    } finally {
      cancel(jobs);
    }
  }

  public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException, TimeoutException {
    Race<T> race = new Race<>(owner, tasks);
    try {
      submit(race.entrants, race::isDone);
      return timed ? race.get(patience(), TimeUnit.NANOSECONDS) : race.get();
    } finally {
      cancel(race.entrants);
    }
  }

  /** Returns whether all were submitted in time. */
  private boolean submit(List<? extends Job<?>> jobs, BooleanSupplier decided)
      throws InterruptedException {
    for (Job<?> job : jobs) {
      long patience = patience();
      if (patience == 0 || decided.getAsBoolean()) {
        return false;
      }
      job.markWatched();
      try {
        gate.submit(job, TaskOptions.NONE, patience);
      } catch (RejectedExecutionException refusal) {
        if (refusal.getCause() instanceof InterruptedException interrupt) {
          Thread.interrupted();
          throw interrupt;
        }
        if (patience() != 0 || gate.isClosed()) {
          throw refusal;
        }
        return false; // The wait for room outlasted the batch's own time.
      }
    }
    return true;
  }

  /** The waiting ones first, so that a worker freed by an interrupt does not start one of them. */
  private static void cancel(List<? extends Job<?>> jobs) {
    // By index, since an iterator is an allocation.
    for (int i = 0; i < jobs.size(); i++) {
      jobs.get(i).cancelIfWaiting(DropReason.CANCELLED);
    }
    for (int i = 0; i < jobs.size(); i++) {
      jobs.get(i).cancelForUser(true);
    }
  }
}
