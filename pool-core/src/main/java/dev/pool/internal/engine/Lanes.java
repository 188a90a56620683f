package dev.pool.internal.engine;

import dev.pool.QueueOrder;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.TaskQueue.Candidate;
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
 */
final class Lanes {
  /** A user's key with its hash at submission, so that a key that changes leaves nothing behind. */
  private record Key(Object given, int hash) {
    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && given.equals(key.given);
    }
  }

  /** One key's line; also the lock for its members' links. */
  private static final class Lane {
    final Key key;
    @Nullable Member leader;
    @Nullable Member last;
    boolean forgotten;

    Lane(Key key) {
      this.key = key;
    }
  }

  /** A keyed job's place in its line. */
  static final class Member {
    private final Key key;
    private final Job<?> job;
    private volatile @Nullable Lane lane;
    private @Nullable Member previous;
    private @Nullable Member next;
    private long ticket;

    Member(Object key, Job<?> job) {
      this.key = new Key(key, key.hashCode());
      this.job = job;
    }
  }

  private final Engine engine;
  private final Map<Key, Lane> lanes = new ConcurrentHashMap<>();

  Lanes(Engine engine) {
    this.engine = engine;
  }

  /** Makes one attempt to join the key's line; {@code lead} places the job if the line is empty. */
  boolean join(Member member, int overdraft, BooleanSupplier lead) {
    while (true) {
      Lane lane = lanes.computeIfAbsent(member.key, Lane::new);
      synchronized (lane) {
        if (!lane.forgotten) {
          return lane.last == null
              ? joinAsLeader(lane, member, lead)
              : joinAsFollower(lane, lane.last, member, overdraft);
        }
      }
    }
  }

  private boolean joinAsLeader(Lane lane, Member member, BooleanSupplier lead) {
    member.lane = lane;
    lane.leader = member;
    lane.last = member;
    boolean placed = false;
    try {
      placed = lead.getAsBoolean();
    } finally {
      if (!placed) {
        leave(member.job);
      }
    }
    return placed;
  }

  private boolean joinAsFollower(Lane lane, Member last, Member member, int overdraft) {
    member.ticket = engine.queue.reserve(overdraft);
    if (member.ticket == TaskQueue.REFUSED) {
      return false;
    }
    member.lane = lane;
    member.previous = last;
    last.next = member;
    lane.last = member;
    return true;
  }

  /** Takes a job out of its line, if it is in one. */
  void leave(Job<?> job) {
    Member member = Job.member(job);
    Lane lane = member == null ? null : member.lane;
    if (member != null && lane != null && unlink(lane, member)) {
      engine.workers.signal();
    }
  }

  /** Returns whether that queued a new leader. */
  private boolean unlink(Lane lane, Member member) {
    synchronized (lane) {
      if (member.lane == null) {
        return false;
      }
      Member previous = member.previous;
      Member next = member.next;
      member.lane = null;
      member.previous = null;
      member.next = null;
      if (next == null) {
        lane.last = previous;
      } else {
        next.previous = previous;
      }
      if (previous != null) {
        previous.next = next;
        engine.queue.release();
        return false;
      }
      // A follower can be made leader, and queued, just after its drop has looked in the queue.
      engine.queue.remove(member.job);
      lane.leader = next;
      if (next == null) {
        lane.forgotten = true;
        lanes.remove(lane.key, lane);
        return false;
      }
      engine.queue.append(next.job, true);
      return true;
    }
  }

  /** Whether this task has a key, and would have to wait behind it. */
  boolean isKeyBusy(Runnable task) {
    Member member = Job.member(task);
    return member != null && lanes.containsKey(member.key);
  }

  /** Returns the job at the front of this job's line, or the job itself if it is in none. */
  Runnable leaderOf(Runnable task) {
    Member member = Job.member(task);
    Lane lane = member == null ? null : member.lane;
    if (lane == null) {
      return task;
    }
    synchronized (lane) {
      return lane.leader == null ? task : lane.leader.job;
    }
  }

  /** Returns followers among which is the one that should be evicted first. */
  Stream<Candidate> evictable() {
    if (engine.config.settings.queueOrder() == QueueOrder.PRIORITY) {
      return lanes.values().stream().flatMap(lane -> followers(lane, Integer.MAX_VALUE));
    }
    // By arrival, only the first behind a running task can be older than all that are queued.
    return engine.workers.all().stream()
        .flatMap(worker -> Stream.ofNullable(worker.job()))
        .flatMap(job -> Stream.ofNullable(Job.member(job)))
        .flatMap(member -> Stream.ofNullable(member.lane))
        .flatMap(lane -> followers(lane, 1));
  }

  private static Stream<Candidate> followers(Lane lane, int most) {
    List<Candidate> found = new ArrayList<>();
    synchronized (lane) {
      Member next = lane.leader == null ? null : lane.leader.next;
      for (; next != null && found.size() < most; next = next.next) {
        found.add(new Candidate(next.job, Job.priority(next.job), next.ticket));
      }
    }
    return found.stream();
  }

  /** Takes every follower out of its line, and returns them in order of arrival. */
  List<Job<?>> removeFollowers() {
    List<Member> followers = new ArrayList<>();
    for (Lane lane : lanes.values()) {
      synchronized (lane) {
        for (Member last = lane.last; last != null && last != lane.leader; last = lane.last) {
          followers.add(last);
          unlink(lane, last);
        }
      }
    }
    followers.sort(Comparator.comparingLong(member -> member.ticket));
    return followers.stream().<Job<?>>map(member -> member.job).toList();
  }
}
