package dev.pool.internal.admission;

import static dev.pool.internal.admission.Lane.memberOf;
import static java.util.Objects.requireNonNull;

import dev.pool.internal.admission.Lane.Member;
import dev.pool.internal.base.Holds;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.BlockedCallers;
import dev.pool.internal.worker.BlockedCallers.Caller;
import dev.pool.internal.worker.BlockedCallers.Need;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Deals with a task whose latest try has met the limit of its key. Each step takes constant time,
 * however many keys, tasks and callers there are. Only the task's own caller may ask.
 */
public final class FullKeys {
  private final RunState runState;
  private final TaskQueue queue;
  private final Lanes lanes;
  private final BlockedCallers blocked;
  private final Roster roster;
  private final Holds holds;

  public FullKeys(
      RunState runState,
      TaskQueue queue,
      Lanes lanes,
      BlockedCallers blocked,
      Roster roster,
      Holds holds) {
    this.runState = runState;
    this.queue = queue;
    this.lanes = lanes;
    this.blocked = blocked;
    this.roster = roster;
    this.holds = holds;
  }

  private static Need lackOf(Runnable task) {
    Member member = memberOf(task);
    return member == null || member.lacked == null ? Need.PLACE_OR_THREAD : member.lacked;
  }

  /** Whether the task's latest try has met the limit of its key. */
  public static boolean refused(Runnable task) {
    return lackOf(task) == Need.ROOM_IN_KEY;
  }

  /** Precedes a try that may fail before it gets as far as the key. */
  static void forgetRefusal(Runnable task) {
    Member member = memberOf(task);
    if (member != null) {
      member.lacked = null;
    }
  }

  private @Nullable Job<?> leaderBefore(Runnable task) {
    if (!refused(task)) {
      return null;
    }
    Member member = requireNonNull(memberOf(task));
    Lane guess = Lanes.guess(member);
    synchronized (member.shelf) {
      Lane lane = lanes.laneFor(member, guess);
      Member leader = lane == null ? null : lane.members.first();
      return leader == null ? null : leader.job;
    }
  }

  /** Whether only the end of a running task can make room, so that no free worker helps. */
  boolean isBehindRunningTask(Runnable task) {
    Job<?> leader = leaderBefore(task);
    return leader != null && !Tasks.isWaiting(leader) && !leader.isDone();
  }

  /** Whether that running task is the caller, which would wait for itself. */
  boolean isBehindCaller(Runnable task) {
    Worker self = roster.current();
    Job<?> own = self == null ? null : self.job();
    return own != null && leaderBefore(task) == own;
  }

  /** Says what is full, without the key, which may be personal data. */
  Backlog.Fullness fullness(Runnable task) {
    Member member = requireNonNull(memberOf(task));
    Lane guess = Lanes.guess(member);
    int waiting;
    synchronized (member.shelf) {
      Lane lane = lanes.laneFor(member, guess);
      waiting = lane == null ? 0 : lane.waiting(queue);
    }
    int limit = runState.config().settings.queueCapacityPerKey();
    return new Backlog.Fullness(
        "its key has reached the queue-capacity-per-key (" + waiting + " of " + limit + ").",
        "queue-capacity-per-key");
  }

  enum Eviction {
    /** The task is accepted. */
    DONE,
    /** The key has room after all, or the pool is shut down. */
    TRY_AGAIN,
    OLDEST_IS_FOREIGN
  }

  /** Accepts the task in exchange for the oldest of its key, which {@code drop} then gets. */
  Eviction evictFor(Runnable task, Consumer<Job<?>> drop) {
    Member newcomer = requireNonNull(memberOf(task));
    Eviction[] outcome = {Eviction.TRY_AGAIN};
    // Between the exchange and the drop, the evicted task is nowhere. Without the hold:
    //   this thread: takes it out of its line
    //   another:     shuts the pool down, which terminates with that future pending
    holds.during(() -> outcome[0] = exchange(newcomer, drop));
    return outcome[0];
  }

  private Eviction exchange(Member newcomer, Consumer<Job<?>> drop) {
    Lane guess = Lanes.guess(newcomer);
    Member oldest;
    synchronized (newcomer.shelf) {
      Lane lane = lanes.laneFor(newcomer, guess);
      oldest = lane == null ? null : lane.oldestWaiting(queue);
      // Under the monitor, so that a shutdownNow that lists the line finds the newcomer in it.
      if (lane == null
          || oldest == null
          || queue.isClosed()
          || !lane.isFull(queue, runState.config().capacityPerKey)) {
        return Eviction.TRY_AGAIN;
      }
      if (Tasks.carriesForeignFuture(oldest.job)) {
        return Eviction.OLDEST_IS_FOREIGN;
      }
      if (!displace(lane, oldest, newcomer)) {
        return Eviction.TRY_AGAIN;
      }
    }
    drop.accept(oldest.job);
    return Eviction.DONE;
  }

  /**
   * Lets a newcomer in at the back for the oldest waiting member, in places that the line holds
   * already. Returns false, having changed nothing, if a thread has taken that member.
   *
   * <p>A leader's place in the queue goes to the next in line. If that one had to queue anew, a key
   * that is flooded would lose each leader before it reached the front, and so never run.
   */
  private boolean displace(Lane lane, Member oldest, Member newcomer) {
    // First, since a worker can take the heir as soon as it is in the queue.
    lanes.append(lane, newcomer, 0);
    Member heir = requireNonNull(lane.members.after(oldest));
    boolean done = false;
    try {
      done = oldest.reserved || queue.replace(oldest.job, heir.job);
      if (done && !oldest.reserved) {
        lanes.followers.remove(heir);
      }
      return done;
    } finally {
      Member leaving = done ? oldest : newcomer;
      lanes.followers.remove(leaving);
      lane.unlink(leaving);
    }
  }

  /**
   * Waits until an attempt succeeds. A keyed task's caller also stands in its key's line, where the
   * first hears when the key has room or is free. So that wakes no caller of another key.
   */
  boolean awaitRoom(Caller caller, Runnable task, BooleanSupplier attempt, long deadline)
      throws InterruptedException {
    Supplier<Need> lack = () -> lackOf(task);
    if (Tasks.key(task) == null) {
      return blocked.await(caller, attempt, lack, deadline);
    }
    Member member = lanes.memberFor((Job<?>) task);
    KeyCallers.Waiter self = new KeyCallers.Waiter(caller, roster.current() != null);
    Lane lane = Lanes.guess(member);
    synchronized (member.shelf) {
      lane = lanes.laneFor(member, lane);
      if (lane == null) {
        lane = lanes.newLane(member);
        lane.expectCallers();
        member.shelf.add(lane);
      }
      lane.expectCallers().add(self);
    }
    try {
      return blocked.await(caller, attempt, lack, deadline);
    } finally {
      synchronized (member.shelf) {
        lane.removeWaiter(self);
      }
      lane.wakeCaller(); // This caller may have left room unused.
    }
  }
}
