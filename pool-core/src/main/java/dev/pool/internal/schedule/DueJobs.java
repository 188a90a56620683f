package dev.pool.internal.schedule;

import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Envelopes;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.task.TimerJob;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Timer;
import dev.pool.internal.worker.Workers;

/** Moves the jobs that a timer hands over into the queue. */
public final class DueJobs implements Timer.Receiver<TimerJob<?>> {
  private final TaskQueue queue;
  private final Envelopes envelopes;
  private final Workers workers;
  private final Notifier notifier;
  private final PoolEvents events;
  private final Chore threadStart;

  public DueJobs(
      TaskQueue queue, Envelopes envelopes, Workers workers, Notifier notifier, PoolEvents events) {
    this.queue = queue;
    this.envelopes = envelopes;
    this.workers = workers;
    this.notifier = notifier;
    this.events = events;
    this.threadStart = Chore.of(workers::signal);
  }

  @Override
  public void receive(TimerJob<?> job) {
    envelopes.beginWait(job);
    if (!queue.offer(job, 0)) {
      queue.append(job, false);
    }
    // The look publishes where the job is, so that a later cancel finds it in the queue.
    if (Tasks.publishWhilePending(job)) {
      Tasks.queued(job);
    } else {
      queue.remove(job); // Cancelled on its way from the timer to the queue.
    }
  }

  @Override
  public void batchReceived() {
    if (workers.signalNeedsThread()) {
      notifier.post(threadStart); // The timer thread must not call the user's thread factory.
    }

    events.workArrived();
  }
}
