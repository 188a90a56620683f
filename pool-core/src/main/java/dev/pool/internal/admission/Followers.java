package dev.pool.internal.admission;

import static dev.pool.internal.admission.Lane.memberOf;
import static java.util.Objects.requireNonNull;

import dev.pool.internal.admission.Lane.Member;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.TaskQueue.Candidate;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that wait outside the queue, across all keys.
 *
 * <p>Evicting needs them sorted, which takes a lock that all keys share. So they are sorted only
 * from an eviction on, and until so many have come without one that sorting anew costs less.
 */
final class Followers {
  /** Pays for the look at every shelf with which sorting begins. */
  private static final int LEAST_UNASKED = 4_096;

  /** The serial number tells equal tickets apart. */
  record Rank(int priority, long ticket, long serial) implements Comparable<Rank> {
    @Override
    public int compareTo(Rank other) {
      if (priority != other.priority) {
        return Integer.compare(priority, other.priority);
      }
      return ticket != other.ticket
          ? Long.compare(ticket, other.ticket)
          : Long.compare(serial, other.serial);
    }
  }

  private final TaskQueue queue;
  private final Shelves shelves;
  private final Consumer<Consumer<Member>> forEach;
  private final Object beginning = new Object();
  private volatile boolean sorting;

  // Guarded by this, which is taken after a shelf's monitor.
  private final TreeMap<Rank, Job<?>> sorted = new TreeMap<>();
  private boolean complete;
  private int unasked;
  private long serials;

  /** {@code forEach} visits them all, in the order of each line and under its monitor. */
  Followers(TaskQueue queue, Shelves shelves, Consumer<Consumer<Member>> forEach) {
    this.queue = queue;
    this.shelves = shelves;
    this.forEach = forEach;
  }

  boolean areSorted() {
    return sorting;
  }

  /** Under its shelf's monitor, notes a member that has its ticket. It may throw. */
  void add(Member member) {
    if (sorting) {
      sortIn(member);
    }
  }

  private synchronized void sortIn(Member member) {
    if (complete && ++unasked > sorted.size() / 2 + LEAST_UNASKED) {
      sorted.clear();
      complete = false;
      sorting = false;
    }
    if (sorting) {
      if (member.rank == null) {
        member.rank = new Rank(Tasks.priority(member.job), member.ticket, serials++);
      }
      sorted.put(member.rank, member.job);
    }
  }

  /** Under its shelf's monitor, notes that a member holds no reserved place any more. */
  void remove(Member member) {
    member.reserved = false;
    if (member.rank != null) {
      synchronized (this) {
        sorted.remove(member.rank);
      }
      member.rank = null;
    }
  }

  /** Returns the oldest task of the lowest priority, be it queued or behind its key. */
  @Nullable Candidate nextToEvict() {
    Candidate follower = shelves.areUnused() ? null : first();
    Candidate queued = queue.nextToEvict();
    if (follower == null
        || (queued != null && Candidate.EVICTION_ORDER.compare(queued, follower) < 0)) {
      return queued;
    }
    // A leader that was queued after its follower came is older still, whatever its place says.
    Member member = requireNonNull(memberOf(follower.task()));
    synchronized (member.shelf) {
      Member leader = member.lane == null ? null : member.lane.members.first();
      if (leader == null
          || Tasks.priority(leader.job) != follower.priority()
          || !queue.holds(leader.job)) {
        return follower;
      }
      leader.passesTurnOn = true;
      return new Candidate(leader.job, follower.priority(), follower.ticket());
    }
  }

  private @Nullable Candidate first() {
    synchronized (beginning) {
      boolean known;
      synchronized (this) {
        known = complete;
        complete = false; // Nothing ends the sorting meanwhile.
        unasked = 0;
        sorting = true; // Before the look, so that a member that it misses sorts itself in.
      }
      if (!known) {
        forEach.accept(this::sortIn);
      }
      synchronized (this) {
        complete = true;
        while (!sorted.isEmpty()) {
          Rank rank = sorted.firstKey();
          Job<?> job = requireNonNull(sorted.get(rank));
          if (Tasks.isWaiting(job)) {
            return new Candidate(job, rank.priority(), rank.ticket());
          }
          sorted.remove(rank); // It is about to leave, and evicting it would make no room.
        }
        return null;
      }
    }
  }

  /** Returns them all in order of arrival. */
  List<Runnable> byArrival() {
    List<Member> all = new ArrayList<>();
    forEach.accept(all::add);
    all.sort(Comparator.comparingLong(member -> member.ticket));
    return all.stream().<Runnable>map(member -> member.job).toList();
  }
}
