package dev.pool.internal.worker;

import org.jspecify.annotations.Nullable;

/** How workers wait for tasks and how they are woken. */
public interface IdleWorkers {
  /**
   * Waits for a task. Returns null when the worker should think again: it may have to leave, or its
   * keep-alive is over, which {@link Berth#timedOut} then says.
   */
  @Nullable Runnable await(Worker worker);

  /**
   * Lets a worker that only gets in the way of others wait until it is needed, and returns whether
   * it did. It may have been handed a task by then.
   */
  boolean stepAside(Worker worker);

  /** Returns true if an idle worker is now sure to look at the queue. */
  boolean wakeOne();

  /** Makes every idle worker look at the settings and the state again. */
  void wakeAll();

  /** Makes sure that at least one idle worker does. Each worker that leaves calls this in turn. */
  void wakeToLeave();

  /** Gives a task straight to an idle worker, if there is one. */
  boolean handOff(Runnable task);

  /** The same for the queue's next task, which makes room though that worker has no processor. */
  void handOffQueued();

  /** Whether an idle worker would take a task from the queue as soon as it is offered. */
  boolean waitsInQueue();

  /** Whether a refused offer may succeed once the free workers have moved on. */
  boolean worthWaitingFor();

  int count();
}
