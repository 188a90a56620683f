package dev.pool.internal.monitor;

import dev.pool.DropReason;
import dev.pool.internal.admission.Drops;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.worker.Workers;

/**
 * Tries again to start a thread for waiting tasks. If the pool has none, it drops them in the end.
 */
public final class StartRetries {
  private static final int MOST_RETRIES = 20;

  private final RunState runState;
  private final TaskQueue queue;
  private final Workers workers;
  private final Drops drops;
  private final Notifier notifier;
  private final Chore starting;
  private final Chore dropping = Chore.of(this::dropAll);
  private int retries;

  public StartRetries(
      RunState runState, TaskQueue queue, Workers workers, Drops drops, Notifier notifier) {
    this.runState = runState;
    this.queue = queue;
    this.workers = workers;
    this.drops = drops;
    this.notifier = notifier;
    this.starting = Chore.of(workers::signal);
  }

  /** Called in each round of the {@link Watch}. */
  public void look() {
    if (runState.workers() > 0 || !queue.hasTask()) {
      retries = 0;
      if (workers.startFailure() != null && queue.hasTask() && workers.signalNeedsThread()) {
        notifier.post(starting);
      }
    } else if (++retries <= MOST_RETRIES) {
      notifier.post(starting);
    } else {
      retries = 0;
      notifier.post(dropping);
    }
  }

  /** A future made elsewhere stays, and is tried again for as long as it takes. */
  private void dropAll() {
    while (runState.workers() == 0 && workers.startFailure() != null) {
      Runnable task = queue.find(queued -> !Tasks.carriesForeignFuture(queued));
      if (task == null) {
        return;
      }
      drops.drop(task, DropReason.NO_THREAD);
    }
  }
}
