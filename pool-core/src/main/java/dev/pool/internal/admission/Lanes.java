package dev.pool.internal.admission;

import static dev.pool.internal.admission.Lane.memberOf;
import static dev.pool.internal.sync.BriefLock.FREE;
import static java.util.Objects.requireNonNull;

import dev.pool.QueueOrder;
import dev.pool.internal.admission.Lane.Member;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.TaskQueue.Candidate;
import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tasks of each key in a line. Only a line's leader is in the queue or running; each
 * follower holds a reserved place in the queue. When the leader leaves, the next joins the back of
 * the queue, so a busy key cannot starve the others. An empty line is forgotten.
 *
 * <p>The user's {@code equals} and {@code hashCode} run only as a task is submitted.
 */
public final class Lanes {
  private final RunState runState;
  private final TaskQueue queue;
  private final Workers workers;
  private final Roster roster;
  private final Notifier notifier;
  private final Map<Lane.Key, Lane> lanes = new ConcurrentHashMap<>();

  /** Guards the links of all lanes and members. The map, which calls the keys, is used outside. */
  final BriefLock lock = new BriefLock();

  public Lanes(
      RunState runState, TaskQueue queue, Workers workers, Roster roster, Notifier notifier) {
    this.runState = runState;
    this.queue = queue;
    this.workers = workers;
    this.roster = roster;
    this.notifier = notifier;
  }

  private Lane newLane(Lane.Key key) {
    return new Lane(new Lane.Key(key.given, key.hash)) {
      @Override
      protected void perform() {
        tend(this);
      }
    };
  }

  /** Makes one try to join the key's line; {@code lead} places the job if the line is empty. */
  boolean join(Job<?> job, int overdraft, BooleanSupplier lead) {
    Member member = memberOf(job);
    if (member == null) {
      member = new Member(requireNonNull(Tasks.key(job)), job);
      Tasks.turn(job, member);
    }
    while (true) {
      Lane lane = lanes.get(member.key);
      if (lane == null) {
        Lane fresh = newLane(member.key);
        synchronized (fresh) {
          boolean placed = false;
          try {
            fresh.link(member);
            if (lanes.putIfAbsent(fresh.key, fresh) == null) {
              placed = lead.getAsBoolean();
              return placed;
            }
          } finally {
            if (placed) {
              fresh.opening = false;
            } else {
              leave(job);
            }
          }
        }
        continue;
      }
      if (lane.opening) {
        lane.awaitOpening();
      }
      lock.lock();
      try {
        if (lane.members.size() > 0) {
          return follow(lane, member, overdraft);
        }
      } finally {
        lock.state = FREE;
      }
    }
  }

  private boolean follow(Lane lane, Member member, int overdraft) {
    member.refusedBy = lane.isFull(queue, runState.config().capacityPerKey) ? lane : null;
    if (member.refusedBy != null) {
      return false;
    }
    member.ticket = queue.reserve(overdraft);
    if (member.ticket == TaskQueue.REFUSED) {
      return false;
    }
    member.reserved = true;
    lane.link(member);
    return true;
  }

  /** Notes that a job's task is about to run, which leaves its key room for one more. */
  public void started(Job<?> job) {
    Member member = memberOf(job);
    Lane lane = member == null ? null : member.lane;
    if (lane != null) {
      lane.wakeCaller();
    }
  }

  /** Takes a job whose task has returned out of its line. Never throws. */
  public void finished(Job<?> job) {
    leave(job, false);
  }

  /** Takes a job that will never run out of its line, if it is in one. Never throws. */
  void leave(Job<?> job) {
    leave(job, true);
  }

  private void leave(Job<?> job, boolean waited) {
    Member member = memberOf(job);
    if (member == null) {
      return;
    }
    Lane lane;
    boolean led;
    boolean promoted;
    lock.lock();
    try {
      lane = member.lane;
      if (lane == null) {
        return;
      }
      led = lane.members.first() == member;
      unlink(lane, member);
      promoted = led && tryToPromote(lane);
    } finally {
      lock.state = FREE;
    }
    if (waited) {
      lane.wakeCaller();
    }
    if (promoted) {
      workers.signal();
    } else if (led) {
      notifier.tryHere(lane);
    }
  }

  private void unlink(Lane lane, Member member) {
    member.lane = null;
    lane.members.remove(member);
    if (member.reserved) {
      queue.release();
    } else {
      // A follower can be made leader, and queued, just after its drop has looked in the queue.
      queue.remove(member.job);
    }
    if (lane.members.size() == 0) {
      lane.key.given = null;
    }
  }

  private boolean tryToPromote(Lane lane) {
    try {
      return promote(lane);
    } catch (VirtualMachineError noRoom) {
      return false;
    }
  }

  /** Under the lock, queues a leader that is not queued yet. After shutdownNow none moves. */
  private boolean promote(Lane lane) {
    Member leader = lane.members.first();
    if (leader == null || !leader.reserved || runState.isStopped()) {
      return false;
    }
    queue.append(leader.job, true);
    leader.reserved = false;
    return true;
  }

  /** Does what is left after a leader has gone, and may allocate. */
  private void tend(Lane lane) {
    if (lane.key.given == null) {
      lanes.remove(lane.key, lane);
      return;
    }
    lock.lock();
    try {
      promote(lane);
    } finally {
      lock.state = FREE;
    }
    workers.signal();
  }

  /** Whether this task, which is being submitted, would have to wait behind its key. */
  boolean isKeyBusy(Runnable task) {
    Member member = memberOf(task);
    return member != null && lanes.containsKey(member.key);
  }

  /** Returns the last job of the line that this task, which is being submitted, would join. */
  @Nullable Runnable lastBefore(Runnable task) {
    Member member = memberOf(task);
    Lane lane = member == null ? null : lanes.get(member.key);
    lock.lock();
    try {
      Member last = lane == null ? null : lane.members.last();
      return last == null ? null : last.job;
    } finally {
      lock.state = FREE;
    }
  }

  /** Returns the job at the front of this job's line, or the job itself if it is in none. */
  public Runnable leaderOf(Runnable task) {
    Member member = memberOf(task);
    if (member == null) {
      return task;
    }
    lock.lock();
    try {
      return member.lane == null ? task : requireNonNull(member.lane.members.first()).job;
    } finally {
      lock.state = FREE;
    }
  }

  /** Returns followers among which is the one that should be evicted first. */
  Stream<Candidate> evictable() {
    if (runState.config().settings.queueOrder() == QueueOrder.PRIORITY) {
      return followers();
    }
    // By arrival, only the first behind a running task can be older than all that are queued.
    return roster.stream()
        .flatMap(worker -> Stream.ofNullable(memberOf(worker.job())))
        .flatMap(member -> Stream.ofNullable(member.lane))
        .flatMap(lane -> followers(lane, 1));
  }

  /** Returns the jobs that wait outside the queue, in order of arrival. */
  public List<Runnable> followersByArrival() {
    return followers()
        .sorted(Comparator.comparingLong(Candidate::ticket))
        .map(Candidate::task)
        .toList();
  }

  private Stream<Candidate> followers() {
    return lanes.values().stream().flatMap(lane -> followers(lane, Integer.MAX_VALUE));
  }

  private Stream<Candidate> followers(Lane lane, int most) {
    List<Candidate> found = new ArrayList<>();
    lock.lock();
    try {
      Member next = lane.members.first();
      for (; next != null && found.size() < most; next = lane.members.after(next)) {
        if (next.reserved) {
          found.add(new Candidate(next.job, Tasks.priority(next.job), next.ticket));
        }
      }
    } finally {
      lock.state = FREE;
    }
    return found.stream();
  }
}
