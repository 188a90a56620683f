package dev.pool.internal.engine;

import static dev.pool.internal.queue.BriefLock.FREE;

import dev.pool.QueueOrder;
import dev.pool.internal.queue.BriefLock;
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

  /** One key's line. Once it is empty it is never used again. */
  private static final class Lane {
    final Key key;

    /** Its first leader is being placed, by a thread that holds this object's monitor. */
    volatile boolean opening = true;

    @Nullable Member leader;
    @Nullable Member last;

    Lane(Member first) {
      key = first.key;
      leader = first;
      last = first;
    }

    /** Without this wait, a task could be refused for a key whose only leader is being refused. */
    synchronized void awaitOpening() {}
  }

  /** A keyed job's place in its line. */
  static final class Member {
    private final Key key;
    private final Job<?> job;
    private @Nullable Lane lane;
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

  /** Guards the links of all lanes and members. The map, which calls the keys, is used outside. */
  private final BriefLock lock = new BriefLock();

  Lanes(Engine engine) {
    this.engine = engine;
  }

  /** Makes one attempt to join the key's line; {@code lead} places the job if the line is empty. */
  boolean join(Member member, int overdraft, BooleanSupplier lead) {
    while (true) {
      Lane lane = lanes.get(member.key);
      if (lane == null) {
        Lane fresh = new Lane(member);
        synchronized (fresh) {
          if (lanes.putIfAbsent(fresh.key, fresh) == null) {
            return open(fresh, member, lead);
          }
        }
        continue;
      }
      if (lane.opening) {
        lane.awaitOpening();
      }
      lock.lock();
      try {
        if (lane.last != null) {
          return follow(lane, lane.last, member, overdraft);
        }
      } finally {
        lock.state = FREE;
      }
      lanes.remove(lane.key, lane);
    }
  }

  private boolean open(Lane lane, Member first, BooleanSupplier lead) {
    first.lane = lane;
    boolean placed = false;
    try {
      placed = lead.getAsBoolean();
    } finally {
      if (placed) {
        lane.opening = false;
      } else {
        leave(first.job);
      }
    }
    return placed;
  }

  private boolean follow(Lane lane, Member last, Member member, int overdraft) {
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
    if (member == null) {
      return;
    }
    Lane lane;
    boolean led;
    boolean emptied;
    lock.lock();
    try {
      lane = member.lane;
      if (lane == null) {
        return;
      }
      led = lane.leader == member;
      unlink(lane, member);
      emptied = lane.last == null;
    } finally {
      lock.state = FREE;
    }
    if (emptied) {
      lanes.remove(lane.key, lane);
    } else if (led) {
      engine.workers.signal();
    }
  }

  private void unlink(Lane lane, Member member) {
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
      return;
    }
    // A follower can be made leader, and queued, just after its drop has looked in the queue.
    engine.queue.remove(member.job);
    lane.leader = next;
    if (next != null) {
      engine.queue.append(next.job, true);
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
    if (member == null) {
      return task;
    }
    lock.lock();
    try {
      Lane lane = member.lane;
      return lane == null || lane.leader == null ? task : lane.leader.job;
    } finally {
      lock.state = FREE;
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

  private Stream<Candidate> followers(Lane lane, int most) {
    List<Candidate> found = new ArrayList<>();
    lock.lock();
    try {
      Member next = lane.leader == null ? null : lane.leader.next;
      for (; next != null && found.size() < most; next = next.next) {
        found.add(new Candidate(next.job, Job.priority(next.job), next.ticket));
      }
    } finally {
      lock.state = FREE;
    }
    return found.stream();
  }

  /** Takes every follower out of its line, and returns them in order of arrival. */
  List<Job<?>> removeFollowers() {
    List<Member> followers = new ArrayList<>();
    for (Lane lane : lanes.values()) {
      lock.lock();
      try {
        for (Member last = lane.last; last != null && last != lane.leader; last = lane.last) {
          followers.add(last);
          unlink(lane, last);
        }
      } finally {
        lock.state = FREE;
      }
    }
    followers.sort(Comparator.comparingLong(member -> member.ticket));
    return followers.stream().<Job<?>>map(member -> member.job).toList();
  }
}
