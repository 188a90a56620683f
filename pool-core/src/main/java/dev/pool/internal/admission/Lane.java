package dev.pool.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.admission.KeyCallers.Waiter;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.task.Turn;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.worker.BlockedCallers.Need;
import dev.pool.internal.worker.Stint;
import dev.pool.internal.worker.Worker;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One key's line. It is forgotten once it has neither tasks nor callers, and never used again. The
 * monitor of its {@link Shelf} guards it. As a chore, it queues a leader that met a full heap.
 */
abstract class Lane extends Chore implements Stint.Source {
  /** A keyed job's place in its line. */
  static final class Member extends Chain.Link implements Turn {
    final Job<?> job;

    /** The key's hash at submission, so that a key that changes leaves nothing behind. */
    final int hash;

    final Shelf shelf;

    /** Read without the monitor only as a hint. */
    @Nullable Lane lane;

    /** Whether it holds a reserved place. A leader does only if it could not be queued. */
    boolean reserved;

    /** It is being placed as a first leader, by a thread that holds this object's monitor. */
    boolean opening;

    /** It is being evicted for the age of its followers, so they keep its place in the queue. */
    boolean passesTurnOn;

    long ticket;
    Followers.@Nullable Rank rank;

    /** What its latest try has lacked, if that was for its key. Only its caller uses this. */
    @Nullable Need lacked;

    Member(Job<?> job, int hash, Shelf shelf) {
      this.job = job;
      this.hash = hash;
      this.shelf = shelf;
    }

    @Override
    public boolean holdsOthersUp() {
      synchronized (shelf) {
        return lane != null && lane.members.size() > 1;
      }
    }

    /** Without this wait, a task could be refused for a key whose only leader is being refused. */
    synchronized void awaitOpening() {}
  }

  // Final, because a search without the monitor may be the first to see them.
  final Object key;
  final int hash;
  final Shelf shelf;

  final Chain<Member> members = new Chain<>();
  @Nullable Tail tail;

  /** The leader, if its own task is over and its worker runs those of the tail in its name. */
  private @Nullable Member holder;

  private volatile @Nullable KeyCallers callers;

  // Its place in the shelf's tree.
  @Nullable Lane parent;
  @Nullable Lane left;
  @Nullable Lane right;
  int kind;
  int weight;

  Lane(Object key, int hash, Shelf shelf) {
    this.key = key;
    this.hash = hash;
    this.shelf = shelf;
  }

  static @Nullable Member memberOf(@Nullable Runnable task) {
    return task == null ? null : (Member) Tasks.turn(task);
  }

  final boolean hasTail() {
    return tail != null && !tail.isEmpty();
  }

  /** The leader stays in its line, and in the worker's hands, and stands for the bare task. */
  final Runnable takeBare(Member leader, Worker worker) {
    if (holder == null) {
      holder = leader;
      worker.job(leader.job);
      worker.stint.askAfterwards(this);
    }
    return requireNonNull(tail).poll();
  }

  /** Only the worker that took a bare task may ask, and needs no monitor. */
  final Member holder() {
    return requireNonNull(holder);
  }

  final void letGo(Member member, Worker worker) {
    if (holder == member) {
      holder = null;
      worker.job(null);
      worker.stint.askAfterwards(null);
    }
  }

  final void forEachFollower(Consumer<Member> action) {
    for (Member next = members.first(); next != null; next = members.after(next)) {
      if (next.reserved) {
        action.accept(next);
      }
    }
  }

  final void link(Member member) {
    member.lane = this;
    member.lacked = null;
    members.addLast(member);
  }

  final void unlink(Member member) {
    member.lane = null;
    members.remove(member);
    forgetIfUnused();
  }

  /** Returns its callers. Only the first call allocates. */
  final KeyCallers expectCallers() {
    KeyCallers known = callers;
    if (known == null) {
      known = new KeyCallers();
      callers = known;
    }
    return known;
  }

  final void removeWaiter(Waiter waiter) {
    expectCallers().remove(waiter);
    forgetIfUnused();
  }

  private void forgetIfUnused() {
    KeyCallers known = callers;
    if (members.size() == 0 && !hasTail() && (known == null || known.isEmpty())) {
      shelf.remove(this);
    }
  }

  /** Says that one task fewer waits, or that the key is free. It needs no monitor. */
  final void wakeCaller() {
    KeyCallers known = callers;
    if (known != null) {
      known.wake();
    }
  }

  /** Counts as the queue does: a leader that a thread has taken waits no more. */
  final int waiting(TaskQueue queue) {
    Member leader = members.first();
    boolean taken = leader != null && !leader.reserved && !queue.holds(leader.job);
    return members.size() - (taken ? 1 : 0);
  }

  final boolean isFull(TaskQueue queue, int limit) {
    return members.size() >= limit && waiting(queue) >= limit;
  }

  final @Nullable Member oldestWaiting(TaskQueue queue) {
    Member leader = members.first();
    return leader == null || waiting(queue) == members.size() ? leader : members.after(leader);
  }
}
