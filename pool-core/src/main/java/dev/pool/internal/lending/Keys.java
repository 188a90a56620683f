package dev.pool.internal.lending;

import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.task.Turn;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds the waits that a key makes hopeless. */
final class Keys {
  private final UnaryOperator<Runnable> leaderOf;
  private final Roster roster;

  Keys(UnaryOperator<Runnable> leaderOf, Roster roster) {
    this.leaderOf = leaderOf;
    this.roster = roster;
  }

  /** Returns the task at the front of this task's line, or the task itself if it is in none. */
  Runnable leaderOf(Runnable task) {
    return leaderOf.apply(task);
  }

  void refuseIfBehindOwnKey(Worker worker) {
    Wait wait = Wait.of(worker);
    Job<?> own = worker.job();
    Turn turn = own == null ? null : Tasks.turn(own);
    if (wait != null
        && wait.endless
        && own != null
        && turn != null
        && turn.holdsOthersUp()
        && leadsTo(wait, own)) {
      wait.refuse("the awaited task is queued behind the key of the task that waits for it.");
    }
  }

  /** Follows the waits from thread to thread, to see whether they lead back to this job. */
  private boolean leadsTo(Wait start, Job<?> own) {
    Set<Wait> seen = new HashSet<>();
    Deque<Wait> open = new ArrayDeque<>(List.of(start));
    IdentityHashMap<Job<?>, Wait> waits = new IdentityHashMap<>();
    Function<Runnable, @Nullable Runnable> isOwn =
        need -> {
          Runnable leader = leaderOf(need);
          if (leader != own && leader instanceof Job<?> job && !Tasks.isWaiting(job)) {
            waitOf(job, waits).filter(seen::add).ifPresent(open::add);
          }
          return leader == own && need != own ? own : null;
        };
    for (Wait wait = open.poll(); wait != null; wait = open.poll()) {
      if (!wait.isOver() && wait.first(true, isOwn) != null) {
        return true;
      }
    }
    return false;
  }

  /** Lists the waits on first use, so that a chain of them costs one look at the workers. */
  private Optional<Wait> waitOf(Job<?> running, IdentityHashMap<Job<?>, Wait> waits) {
    if (waits.isEmpty()) {
      roster.stream()
          .forEach(
              worker -> {
                Job<?> job = worker.job();
                Wait wait = Wait.of(worker);
                if (job != null && wait != null && wait.endless && !wait.needsOnlyOne) {
                  waits.put(job, wait);
                }
              });
    }
    return Optional.ofNullable(waits.get(running));
  }
}
