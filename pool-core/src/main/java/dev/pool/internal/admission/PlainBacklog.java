package dev.pool.internal.admission;

import dev.pool.DropReason;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.Roster;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The backlog of a pool without timers, which is just its queue. */
public final class PlainBacklog implements Backlog {
  private final RunState runState;
  private final TaskQueue queue;
  private final Placement placement;
  private final Lanes lanes;
  private final Roster roster;

  public PlainBacklog(
      RunState runState, TaskQueue queue, Placement placement, Lanes lanes, Roster roster) {
    this.runState = runState;
    this.queue = queue;
    this.placement = placement;
    this.lanes = lanes;
    this.roster = roster;
  }

  @Override
  public boolean takesBareTasks() {
    return true;
  }

  @Override
  public boolean admit(Runnable task, int overdraft, boolean mayGrow) {
    return placement.place(task, overdraft, mayGrow);
  }

  @Override
  public boolean admitOnLoan(Runnable task, BooleanSupplier lend) {
    return Tasks.key(task) == null ? lend.getAsBoolean() : lanes.join((Job<?>) task, 0, lend);
  }

  @Override
  public boolean idleWorkerHelps(Runnable task) {
    return lanes.lastBefore(task) == null;
  }

  @Override
  public Fullness fullness(Runnable task, String queueState) {
    int threads = runState.workers();
    Config config = runState.config();
    String busy =
        Tasks.key(task) != null && (threads < config.max || roster.anyAboutToMakeRoom(true))
            ? "its key is busy"
            : threads == 1 ? "its 1 thread is busy" : "all " + threads + " threads are busy";
    String waiting = config.capacity == 0 ? "there is no queue (0 of 0)" : queueState;
    return new Fullness(
        busy + " and " + waiting + ".", config.sizeSetting() + " or queue-capacity");
  }

  @Override
  public void started(Job<?> job) {}

  @Override
  public boolean withdraw(Job<?> job, DropReason reason) {
    queue.remove(job);
    return false;
  }

  @Override
  public long cancelsCounted() {
    return 0;
  }

  @Override
  public int placesTaken() {
    return queue.size();
  }

  @Override
  public int timerCount() {
    return 0;
  }

  @Override
  public void setCapacity(int capacity) {
    queue.setCapacity(capacity);
  }

  @Override
  public void stopRepeating(DropReason reason) {}

  @Override
  public void close() {}

  @Override
  public List<Job<?>> timers() {
    return List.of();
  }
}
