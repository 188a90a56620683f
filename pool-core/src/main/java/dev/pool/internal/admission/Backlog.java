package dev.pool.internal.admission;

import dev.pool.DropReason;
import dev.pool.internal.task.Job;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * All that a pool has accepted and not started. A plain pool and a scheduler keep it differently.
 */
public interface Backlog {
  /** Whether it can hold a runnable that is no job. */
  boolean takesBareTasks();

  /** Makes one try to take a task in; see {@link Placement#place}. */
  boolean admit(Runnable task, int overdraft, boolean mayGrow);

  /**
   * Whether a worker that is idle beside an empty queue could take this task if the pool is full.
   */
  boolean idleWorkerHelps(Runnable task);

  /** Admits a task that {@code lend} can start at once, unless that would break an order. */
  boolean admitOnLoan(Runnable task, BooleanSupplier lend);

  /** Says what is full, and which settings would give more room. */
  Fullness fullness(Runnable task, String queueState);

  /** Notes that a job's task is about to run. */
  void started(Job<?> job);

  /** Takes out a job that will never run, and returns whether that has also counted the drop. */
  boolean withdraw(Job<?> job, DropReason reason);

  /** Returns how many cancels {@link #withdraw} has counted. */
  long cancelsCounted();

  /** Returns how many tasks count against the capacity. */
  int placesTaken();

  /** Returns how many tasks are not yet due. */
  int timerCount();

  void setCapacity(int capacity);

  /** Ends the tasks that would run again and again. If it throws, it can be called again. */
  void stopRepeating(DropReason reason);

  /** Lets no timer fall due any more. */
  void close();

  /** Returns the tasks that are not yet due, in due order. */
  List<? extends Job<?>> timers();

  /** The two halves of a refusal. */
  record Fullness(String state, String settings) {}
}
