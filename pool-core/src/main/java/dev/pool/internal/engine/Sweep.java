package dev.pool.internal.engine;

import dev.pool.DropReason;
import dev.pool.internal.admission.Backlog;
import dev.pool.internal.admission.Drops;
import dev.pool.internal.admission.Lanes;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The work of one {@code shutdownNow}: interrupts the workers, and drops and collects all that
 * waits. After an error it can be run again, and goes on where it was.
 */
final class Sweep implements Runnable {
  private final TaskQueue queue;
  private final Backlog backlog;
  private final Lanes lanes;
  private final Workers workers;
  private final Drops drops;
  private final Function<Callable<?>, Runnable> asRunnable;
  private final String why;

  /** Sized before the pool stops, so that a full heap mostly fails the call before it commits. */
  final List<Runnable> returned;

  /** The task that has left its place and not reached the list. */
  private @Nullable Runnable inHand;

  private @Nullable Runnable givenBack;

  Sweep(
      TaskQueue queue,
      Backlog backlog,
      Lanes lanes,
      Workers workers,
      Drops drops,
      Function<Callable<?>, Runnable> asRunnable,
      String why) {
    this.queue = queue;
    this.backlog = backlog;
    this.lanes = lanes;
    this.workers = workers;
    this.drops = drops;
    this.asRunnable = asRunnable;
    this.why = why;
    this.returned = new ArrayList<>(backlog.placesTaken());
  }

  @Override
  public void run() {
    backlog.close();
    workers.interruptAll();
    giveBack(inHand);
    // Listed first: once they are, no timer or follower flows into the queue any more.
    List<? extends Runnable> timers = backlog.timers();
    List<Runnable> followers = lanes.followersByArrival();
    for (Runnable task = nextQueued(); task != null; task = nextQueued()) {
      giveBack(task);
    }
    followers.forEach(this::giveBack);
    timers.forEach(this::giveBack);
  }

  private @Nullable Runnable nextQueued() {
    Runnable task = queue.poll();
    // A DelayQueue does not let poll have what is not yet due.
    while (task == null && queue.hasTask()) {
      Runnable held = queue.find(any -> true);
      if (held == null || queue.remove(held)) {
        return held;
      }
    }
    return task;
  }

  private void giveBack(@Nullable Runnable task) {
    inHand = task;
    if (task != null) {
      Runnable given = Tasks.toGiveBack(task, asRunnable);
      givenBack = drops.dropLoose(task, DropReason.SHUTDOWN) ? given : null;
      inHand = null;
    }
    if (givenBack != null) {
      Tasks.abandon(givenBack, why);
      returned.add(givenBack);
      givenBack = null;
    }
  }
}
