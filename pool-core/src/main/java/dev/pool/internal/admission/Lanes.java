package dev.pool.internal.admission;

import static dev.pool.internal.admission.Lane.memberOf;
import static java.util.Objects.requireNonNull;

import dev.pool.QueueOrder;
import dev.pool.internal.admission.Lane.Member;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Envelopes;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.worker.BlockedCallers.Need;
import dev.pool.internal.worker.Worker;
import dev.pool.internal.worker.Workers;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tasks of each key in a line. Only a line's leader is in the queue or running; each
 * follower holds a reserved place in the queue. When the leader leaves, its worker takes the next
 * if its {@link dev.pool.internal.worker.Stint} allows. Otherwise that joins the back of the queue,
 * so a busy key cannot starve the others.
 *
 * <p>No lock here is shared by all keys. A shelf's monitor is taken before the queue's lock, and no
 * thread is started or woken under it. The user's key is asked only as a task is submitted.
 */
public final class Lanes {
  /** How a try to join a line has ended. */
  enum Joined {
    BEHIND_OTHERS,
    /** It leads and is in the queue, but no worker has been told. */
    QUEUED,
    /** It would lead, and needs a place found for it. */
    UNPLACED,
    REFUSED
  }

  private final RunState runState;
  private final TaskQueue queue;
  private final Workers workers;
  private final Notifier notifier;
  private final Envelopes envelopes;
  private final PoolEvents events;
  final Shelves shelves = new Shelves();
  final Followers followers;

  public Lanes(
      RunState runState,
      TaskQueue queue,
      Workers workers,
      Notifier notifier,
      Envelopes envelopes,
      PoolEvents events) {
    this.runState = runState;
    this.queue = queue;
    this.workers = workers;
    this.notifier = notifier;
    this.envelopes = envelopes;
    this.events = events;
    this.followers = new Followers(queue, shelves, this::forEachFollower);
  }

  /** Returns the member of a keyed job that is being submitted. */
  Member memberFor(Job<?> job) {
    Member member = memberOf(job);
    if (member == null) {
      int hash = keyOf(job).hashCode();
      member = new Member(job, hash, shelves.of(hash));
      Tasks.turn(job, member);
    }
    return member;
  }

  private static Object keyOf(Job<?> job) {
    return requireNonNull(Tasks.key(job));
  }

  /** Precedes the shelf's monitor, under which {@link #laneFor} gets the result. */
  static @Nullable Lane guess(Member member) {
    return member.shelf.guess(keyOf(member.job), member.hash);
  }

  /** Returns the line that a job which is being submitted would join, if there is one. */
  @Nullable Lane laneFor(Member member, @Nullable Lane guess) {
    Lane lane =
        guess != null && member.shelf.holds(guess)
            ? guess
            : member.shelf.find(keyOf(member.job), member.hash);
    return lane == null ? null : wrapTail(lane);
  }

  private Lane wrapTail(Lane lane) {
    while (lane.hasTail()) {
      wrapNext(lane);
    }
    return lane;
  }

  /** Makes a member of the first task of a line's tail. If it throws, nothing has changed. */
  private void wrapNext(Lane lane) {
    Tail tail = requireNonNull(lane.tail);
    Job<?> job = envelopes.wrapAccepted(tail.firstTask(), lane.key, tail.config);
    Member member = new Member(job, lane.hash, lane.shelf);
    Tasks.turn(job, member);
    append(lane, member, tail.firstTicket());
    tail.poll();
  }

  private void forEachFollower(Consumer<Member> action) {
    shelves.forEach(lane -> wrapTail(lane).forEachFollower(action));
  }

  /** Returns an empty line for a job's key, which is on no shelf yet. */
  Lane newLane(Member member) {
    return new Lane(keyOf(member.job), member.hash, member.shelf) {
      @Override
      protected void perform() {
        synchronized (shelf) {
          promote(this);
        }
        workers.signal();
      }

      @Override
      public @Nullable Runnable nextFor(Worker worker) {
        Runnable next = leave(holder(), worker, true);
        events.placeFreed();
        return next;
      }
    };
  }

  /** Makes one try to join the key's line, or to lead it from the queue. */
  Joined joinOrQueue(Job<?> job, int overdraft) {
    return join(memberFor(job), overdraft, true);
  }

  /** Makes one try to join the key's line; {@code lead} places the job if the line is empty. */
  boolean join(Job<?> job, int overdraft, BooleanSupplier lead) {
    Member member = memberFor(job);
    synchronized (member) {
      Joined joined = join(member, overdraft, false);
      if (joined != Joined.UNPLACED) {
        return joined == Joined.BEHIND_OTHERS;
      }
      boolean placed = false;
      try {
        placed = lead.getAsBoolean();
        return placed;
      } finally {
        if (!placed) {
          leave(member, null, false);
        }
        member.opening = false;
      }
    }
  }

  private Joined join(Member member, int overdraft, boolean intoQueue) {
    while (true) {
      Lane guess = guess(member);
      Member leader;
      synchronized (member.shelf) {
        Lane lane = laneFor(member, guess);
        leader = lane == null ? null : lane.members.first();
        if (lane == null || leader == null) {
          return lead(lane, member, overdraft, intoQueue);
        }
        // A thread factory or handler that the opening calls would wait for its own thread.
        if (!leader.opening || Thread.holdsLock(leader)) {
          return follow(lane, member, overdraft) ? Joined.BEHIND_OTHERS : Joined.REFUSED;
        }
      }
      leader.awaitOpening();
    }
  }

  private Joined lead(@Nullable Lane empty, Member member, int overdraft, boolean intoQueue) {
    Lane lane = empty;
    if (lane == null) {
      lane = newLane(member);
      member.shelf.add(lane);
    }
    lane.link(member);
    if (!intoQueue) {
      member.opening = true;
      return Joined.UNPLACED;
    }
    boolean queued = false;
    try {
      queued = queue.offer(member.job, overdraft);
    } finally {
      if (!queued) {
        lane.unlink(member);
      }
    }
    return queued ? Joined.QUEUED : Joined.UNPLACED;
  }

  private boolean follow(Lane lane, Member member, int overdraft) {
    if (lane.isFull(queue, runState.config().capacityPerKey)) {
      member.lacked = Need.ROOM_IN_KEY;
      return false;
    }
    long ticket = queue.reserve(overdraft);
    if (ticket == TaskQueue.REFUSED) {
      member.lacked = Need.PLACE;
      return false;
    }
    try {
      append(lane, member, ticket);
    } finally {
      if (!member.reserved) {
        queue.release();
      }
    }
    return true;
  }

  /** Puts a member at the back of a line, on a place that is reserved. It may throw. */
  void append(Lane lane, Member member, long ticket) {
    // Tickets that were drawn at the same time can be out of order.
    Member last = lane.members.last();
    member.ticket = last == null ? ticket : Math.max(ticket, last.ticket);
    followers.add(member);
    member.reserved = true;
    lane.link(member);
  }

  /** Notes that a job's task is about to run, which leaves its key room for one more. */
  public void started(Job<?> job) {
    Member member = memberOf(job);
    Lane lane = member == null ? null : member.lane;
    if (lane != null) {
      lane.wakeCaller();
    }
  }

  /**
   * Takes a job whose task has returned out of its line. A worker that is given may be given the
   * next, and must then run it at once. Never throws.
   */
  public void finished(Job<?> job, @Nullable Worker worker) {
    Runnable next = leave(requireNonNull(memberOf(job)), worker, true);
    if (worker != null && next != null) {
      worker.stint.goOnWith(next);
    }
  }

  /** Takes a job that will never run out of its line, if it is in one. Never throws. */
  void leave(Job<?> job) {
    Member member = memberOf(job);
    if (member != null) {
      leave(member, null, true);
    }
  }

  /** Returns the next task of the line if the worker is to run it. */
  private @Nullable Runnable leave(Member member, @Nullable Worker worker, boolean wakesCaller) {
    Lane lane;
    boolean hasNext;
    boolean promoted;
    synchronized (member.shelf) {
      lane = member.lane;
      if (lane == null) {
        return null;
      }
      boolean led = lane.members.first() == member;
      Member heir = led ? lane.members.after(member) : null;
      hasNext = heir != null || (led && lane.hasTail());
      boolean goesOn =
          hasNext && worker != null && (heir == null || heir.reserved) && mayGoOn(worker);
      if (worker != null && goesOn && heir == null) {
        queue.releaseToRun();
        return lane.takeBare(member, worker);
      }
      if (worker != null) {
        lane.letGo(member, worker);
      }
      if (member.reserved) {
        release(member);
      } else if (heir != null && keepsTurn(member, heir)) {
        release(heir);
      } else {
        // A follower can be made leader, and queued, just after its drop has looked in the queue.
        queue.remove(member.job);
      }
      lane.unlink(member);
      if (heir != null && goesOn) {
        followers.remove(heir);
        queue.releaseToRun();
        return heir.job;
      }
      promoted = hasNext && tryToPromote(lane);
    }
    if (wakesCaller) {
      lane.wakeCaller();
    }
    if (promoted) {
      workers.signal();
    } else if (hasNext) {
      notifier.tryHere(lane);
    }
    return null;
  }

  private void release(Member member) {
    followers.remove(member);
    queue.release();
  }

  /** Queued anew, a flooded key would lose each leader before it reached the front. */
  private boolean keepsTurn(Member evicted, Member heir) {
    return evicted.passesTurnOn
        && !runState.isStopped()
        && Tasks.priority(evicted.job) == Tasks.priority(heir.job) // Or it would allocate.
        && queue.replace(evicted.job, heir.job);
  }

  private boolean mayGoOn(Worker worker) {
    Config config = runState.config();
    // One thread keeps the order of arrival, and no task passes one of a higher priority.
    boolean mayOvertake = config.max > 1 && config.settings.queueOrder() == QueueOrder.FIFO;
    // A worker that has lent its place may have to wait for it, perhaps for this key.
    return !worker.spare
        && !worker.hasLent
        && !worker.hasRelatives()
        && RunState.isRunningWithin(runState.word(), config.max)
        && notifier.untilStandIn() != 0
        && worker.stint.mayGoOn(queue, mayOvertake);
  }

  private boolean tryToPromote(Lane lane) {
    try {
      promote(lane);
      return true;
    } catch (VirtualMachineError noRoom) {
      return false;
    }
  }

  /** Under the monitor, queues a leader that is not queued yet. After shutdownNow none moves. */
  private void promote(Lane lane) {
    if (lane.members.size() == 0 && lane.hasTail()) {
      wrapNext(lane);
    }
    Member leader = lane.members.first();
    if (leader != null && leader.reserved && !runState.isStopped()) {
      queue.append(leader.job, true);
      followers.remove(leader);
    }
  }

  /** Returns the last job of the line that this task, which is being submitted, would join. */
  @Nullable Runnable lastBefore(Runnable task) {
    Member member = memberOf(task);
    if (member == null) {
      return null;
    }
    Lane guess = guess(member);
    synchronized (member.shelf) {
      Lane lane = laneFor(member, guess);
      Member last = lane == null ? null : lane.members.last();
      return last == null ? null : last.job;
    }
  }

  /** Returns the job at the front of this job's line, or the job itself if it is in none. */
  public Runnable leaderOf(Runnable task) {
    Member member = memberOf(task);
    if (member == null) {
      return task;
    }
    synchronized (member.shelf) {
      return member.lane == null ? task : requireNonNull(member.lane.members.first()).job;
    }
  }

  /** Returns the jobs that wait outside the queue, in order of arrival. */
  public List<Runnable> followersByArrival() {
    return followers.byArrival();
  }
}
