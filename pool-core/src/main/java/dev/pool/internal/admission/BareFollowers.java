package dev.pool.internal.admission;

import dev.pool.internal.admission.Lane.Member;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Entry;
import dev.pool.internal.sync.Headroom;
import dev.pool.internal.task.TaskOptions;
import dev.pool.internal.worker.Roster;

/** The shortest way in for a keyed task: into the {@link Tail} of a key that is busy. */
public final class BareFollowers {
  private final RunState runState;
  private final TaskQueue queue;
  private final Shelves shelves;
  private final Followers followers;
  private final Roster roster;

  public BareFollowers(RunState runState, TaskQueue queue, Lanes lanes, Roster roster) {
    this.runState = runState;
    this.queue = queue;
    this.shelves = lanes.shelves;
    this.followers = lanes.followers;
    this.roster = roster;
  }

  /** Returns false, having accepted nothing, if the task has to go the usual way. */
  public boolean offer(Runnable task, TaskOptions options) {
    Object key = options.key();
    Config config = runState.config();
    if (key == null
        || options.priority() != 0
        || options.timeout() != null
        || config.queuesBareTasksFrom == Integer.MAX_VALUE
        || config.capacityPerKey != Integer.MAX_VALUE
        || task instanceof Entry // A future or a stage, which has to be found again.
        || roster.current() != null) { // A task's child is noted in its family.
      return false;
    }
    Headroom.require();
    int hash = key.hashCode();
    Lane lane = shelves.of(hash).guess(key, hash);
    if (lane == null) {
      return false;
    }
    synchronized (lane.shelf) {
      Member leader = lane.members.first();
      if (leader == null || leader.opening || followers.areSorted()) {
        return false;
      }
      if (lane.tail == null) {
        lane.tail = new Tail(config);
      }
      Tail tail = lane.tail;
      tail.makeRoom();
      long ticket = queue.reserve(0);
      if (ticket != TaskQueue.REFUSED) {
        tail.add(task, ticket);
      }
      return ticket != TaskQueue.REFUSED;
    }
  }
}
