package dev.pool.internal.admission;

import static dev.pool.internal.admission.Lane.memberOf;
import static dev.pool.internal.sync.BriefLock.FREE;
import static java.util.Objects.requireNonNull;

import dev.pool.internal.admission.Lane.Member;
import dev.pool.internal.base.Holds;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.BlockedCallers;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Deals with a task whose latest try has met the limit of its key. Each step takes constant time,
 * however many keys, tasks and callers there are. Only the task's own caller may ask.
 */
public final class FullKeys {
  private final RunState runState;
  private final TaskQueue queue;
  private final BriefLock lock;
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
    this.lock = lanes.lock;
    this.blocked = blocked;
    this.roster = roster;
    this.holds = holds;
  }

  private static @Nullable Lane refusing(Runnable task) {
    Member member = memberOf(task);
    return member == null ? null : member.refusedBy;
  }

  /** Whether the task's latest try has met the limit of its key. */
  public static boolean refused(Runnable task) {
    return refusing(task) != null;
  }

  /** Precedes a try that may fail before it gets as far as the key. */
  static void forgetRefusal(Runnable task) {
    Member member = memberOf(task);
    if (member != null) {
      member.refusedBy = null;
    }
  }

  private @Nullable Job<?> leaderBefore(Runnable task) {
    Lane lane = refusing(task);
    if (lane == null) {
      return null;
    }
    lock.lock();
    try {
      Member leader = lane.members.first();
      return leader == null ? null : leader.job;
    } finally {
      lock.state = FREE;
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
    Lane lane = requireNonNull(refusing(task));
    int waiting;
    lock.lock();
    try {
      waiting = lane.waiting(queue);
    } finally {
      lock.state = FREE;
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
    Lane lane = requireNonNull(newcomer.refusedBy);
    Eviction[] outcome = {Eviction.TRY_AGAIN};
    // Between the exchange and the drop, the evicted task is nowhere. Without the hold:
    //   this thread: takes it out of its line
    //   another:     shuts the pool down, which terminates with that future pending
    holds.during(() -> outcome[0] = exchange(lane, newcomer, drop));
    return outcome[0];
  }

  private Eviction exchange(Lane lane, Member newcomer, Consumer<Job<?>> drop) {
    Member oldest;
    lock.lock();
    try {
      oldest = lane.oldestWaiting(queue);
      // Under the lock, so that a shutdownNow that lists the line finds the newcomer in it.
      if (oldest == null
          || queue.isClosed()
          || !lane.isFull(queue, runState.config().capacityPerKey)) {
        return Eviction.TRY_AGAIN;
      }
      if (Tasks.carriesForeignFuture(oldest.job)) {
        return Eviction.OLDEST_IS_FOREIGN;
      }
      if (!lane.displace(oldest, newcomer, queue)) {
        return Eviction.TRY_AGAIN;
      }
    } finally {
      lock.state = FREE;
    }
    drop.accept(oldest.job);
    return Eviction.DONE;
  }

  /**
   * Waits until an attempt succeeds: among the callers of its key while that is full, and else
   * among those of the pool. So room for one key wakes no caller of another.
   */
  boolean awaitRoom(Runnable task, BooleanSupplier attempt, long deadline)
      throws InterruptedException {
    Wait wait = new Wait(task, attempt);
    boolean inTime = true;
    while (inTime && !wait.admitted) {
      Lane lane = refusing(task);
      long patience = Math.max(0, deadline - Clock.now());
      if (lane == null) {
        inTime = blocked.await(wait::tryInPoolsLine, Tasks.key(task) != null, patience);
      } else {
        BlockedCallers known = lane.callers;
        BlockedCallers line = known == null ? new BlockedCallers(queue) : known;
        inTime = blocked.awaitIn(line, () -> wait.tryIn(line), patience);
      }
      inTime &= Clock.now() < deadline;
    }
    return wait.admitted;
  }

  /** Its tries return whether to leave the line: with the task accepted, or for another line. */
  private static final class Wait {
    private final Runnable task;
    private final BooleanSupplier attempt;
    boolean admitted;

    Wait(Runnable task, BooleanSupplier attempt) {
      this.task = task;
      this.attempt = attempt;
    }

    boolean tryInPoolsLine() {
      admitted = attempt.getAsBoolean();
      return admitted || refused(task);
    }

    boolean tryIn(BlockedCallers line) {
      Lane lane;
      // Try again once the lane knows this line. Otherwise:
      //   caller: finds the key full
      //   worker: starts its leader, and sees no callers
      //   caller: tells the lane of its line, and sleeps beside the room
      do {
        admitted = attempt.getAsBoolean();
        lane = admitted ? null : refusing(task);
      } while (lane != null && lane.adopt(line));
      return lane == null || lane.callers != line;
    }
  }
}
