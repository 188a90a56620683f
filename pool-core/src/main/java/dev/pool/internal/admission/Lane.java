package dev.pool.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.task.Turn;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.worker.BlockedCallers;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One key's line. Once it is empty it is never used again. The lock of {@link Lanes} guards its
 * members. As a chore, it does what is left after a leader has gone.
 */
abstract class Lane extends Chore {
  /** A user's key with its hash at submission, so that a key that changes leaves nothing behind. */
  static final class Key {
    final int hash;

    /** Null once its line is empty. Then it equals only itself, and asks the user nothing. */
    volatile @Nullable Object given;

    Key(@Nullable Object given, int hash) {
      this.given = given;
      this.hash = hash;
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object mine = given;
      Object theirs = other instanceof Key key ? key.given : null;
      return other == this
          || (mine != null && theirs != null && (mine == theirs || mine.equals(theirs)));
    }
  }

  /** A keyed job's place in its line. */
  static final class Member extends Chain.Link implements Turn {
    final Key key;
    final Job<?> job;

    /** Read without the lock only as a hint. */
    @Nullable Lane lane;

    /** Whether it holds a reserved place. A leader does only if it could not be queued. */
    boolean reserved;

    long ticket;

    /** The line whose limit its latest try has met, if any. Only its caller uses this. */
    @Nullable Lane refusedBy;

    Member(Object key, Job<?> job) {
      this.key = new Key(key, key.hashCode());
      this.job = job;
    }
  }

  private static final AtomicReferenceFieldUpdater<Lane, @Nullable BlockedCallers> CALLERS =
      AtomicReferenceFieldUpdater.newUpdater(Lane.class, BlockedCallers.class, "callers");

  final Key key;
  final Chain<Member> members = new Chain<>();

  /** Its first leader is being placed, by a thread that holds this object's monitor. */
  volatile boolean opening = true;

  /** Who waits for this key to have room. They pass from each line of the key to the next. */
  volatile @Nullable BlockedCallers callers;

  Lane(Key key) {
    this.key = key;
  }

  static @Nullable Member memberOf(@Nullable Runnable task) {
    return task == null ? null : (Member) Tasks.turn(task);
  }

  /** Without this wait, a task could be refused for a key whose only leader is being refused. */
  final synchronized void awaitOpening() {}

  /** Returns false if it has its callers already. */
  final boolean adopt(BlockedCallers line) {
    return CALLERS.compareAndSet(this, null, line);
  }

  /** Says that one task fewer waits. */
  final void wakeCaller() {
    BlockedCallers line = callers;
    if (line != null) {
      line.signal();
    }
  }

  final void link(Member member) {
    member.lane = this;
    member.refusedBy = null;
    members.addLast(member);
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

  /**
   * Lets a newcomer in at the back for the oldest waiting member, in places that the line holds
   * already. Returns false, having changed nothing, if a thread has taken that member.
   *
   * <p>A leader's place in the queue goes to the next in line. If that one had to queue anew, a key
   * that is flooded would lose each leader before it reached the front, and so never run.
   */
  final boolean displace(Member oldest, Member newcomer, TaskQueue queue) {
    Member next = members.after(oldest);
    Member heir = next == null ? newcomer : next;
    newcomer.ticket = requireNonNull(members.last()).ticket;
    newcomer.reserved = true;
    link(newcomer); // First, since a worker can take the heir as soon as it is in the queue.
    boolean done = false;
    try {
      done = oldest.reserved || queue.replace(oldest.job, heir.job);
      heir.reserved &= !done || oldest.reserved;
      return done;
    } finally {
      Member leaving = done ? oldest : newcomer;
      members.remove(leaving);
      leaving.lane = null;
      leaving.reserved = false;
    }
  }
}
