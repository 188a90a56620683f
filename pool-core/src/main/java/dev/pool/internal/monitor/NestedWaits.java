package dev.pool.internal.monitor;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.internal.admission.Lanes;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.NestedWait;
import dev.pool.internal.task.Owner;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import dev.pool.internal.worker.Workers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets a task wait for a task of its own pool. When every thread of the pool is in an untimed wait
 * for the pool's futures, nothing could ever move again, so an awaited task is taken from the queue
 * and run on a spare thread. It is not run inline, where it would see its parent's thread-locals.
 */
public final class NestedWaits {
  private static final int MOST_SPARES = 256;

  /** One thread's wait. */
  private final class Wait implements NestedWait {
    private final Worker worker;
    private final Future<?> future;
    private final Consumer<List<Runnable>> nameNeeds;

    private final CompletableFuture<String> refused = new CompletableFuture<>();

    private Wait(Worker worker, Future<?> future, Consumer<List<Runnable>> nameNeeds) {
      this.worker = worker;
      this.future = future;
      this.nameNeeds = nameNeeds;
    }

    @Override
    public CompletableFuture<String> refused() {
      return refused;
    }

    @Override
    public IllegalStateException refusal() {
      return new IllegalStateException(
          log.pool + ": this wait could never end, because " + refused.join());
    }

    private void refuse(String cause) {
      refused.complete(cause);
      LockSupport.unpark(worker.thread());
    }

    private boolean holdsKey() {
      Job<?> job = worker.job();
      return job != null && Tasks.key(job) != null;
    }

    private boolean isOver() {
      return future.isDone() || isRefused();
    }

    private List<Runnable> needs() {
      List<Runnable> needs = new ArrayList<>();
      nameNeeds.accept(needs);
      return needs;
    }

    @Override
    public void close() {
      synchronized (NestedWaits.this) {
        waits.remove(worker.thread(), this);
        waiting = waits.size();
      }
    }
  }

  private final Owner owner;
  private final RunState runState;
  private final TaskQueue queue;
  private final Roster roster;
  private final Workers workers;
  private final Lanes lanes;
  private final Notifier notifier;
  private final PoolLog log;
  private final Chore looking = Chore.of(this::look);

  private final Map<@Nullable Thread, Wait> waits = new LinkedHashMap<>();

  private volatile int waiting;

  public NestedWaits(
      Owner owner,
      RunState runState,
      TaskQueue queue,
      Roster roster,
      Workers workers,
      Lanes lanes,
      Notifier notifier,
      PoolLog log) {
    this.owner = owner;
    this.runState = runState;
    this.queue = queue;
    this.roster = roster;
    this.workers = workers;
    this.lanes = lanes;
    this.notifier = notifier;
    this.log = log;
  }

  /** Registers a wait that is untimed and on a thread of this pool; returns null for any other. */
  public @Nullable NestedWait begin(
      Future<?> future, Consumer<List<Runnable>> nameNeeds, long patience) {
    Worker worker = patience == FOREVER ? roster.current() : null;
    if (worker == null) {
      return null;
    }
    Wait wait = new Wait(worker, future, nameNeeds);
    synchronized (this) {
      try {
        waits.put(worker.thread(), wait);
        waiting = waits.size();
        refuseIfBehindOwnKey(wait);
        rescueIfAllWait();
      } catch (RuntimeException | Error failure) {
        wait.close();
        throw failure;
      }
    }
    return wait;
  }

  public void lookAgainSoon() {
    if (waiting > 0) {
      notifier.post(looking);
    }
  }

  /** Called when an awaited future comes to need another task. Never throws. */
  public void lookAgain() {
    if (waiting > 0) {
      notifier.tryHere(looking);
    }
  }

  private synchronized void look() {
    waits.values().forEach(this::refuseIfBehindOwnKey);
    rescueIfAllWait();
  }

  private void refuseIfBehindOwnKey(Wait wait) {
    if (wait.holdsKey() && !wait.isOver() && waitsBehindOwnKey(wait)) {
      wait.refuse("the awaited task is queued behind the key of the task that waits for it.");
    }
  }

  /** Follows the waits from thread to thread, to see whether they lead back to this one's key. */
  private boolean waitsBehindOwnKey(Wait start) {
    Set<Runnable> seen = new HashSet<>();
    Deque<Runnable> open = new ArrayDeque<>(start.needs());
    for (Runnable need = open.poll(); need != null; need = open.poll()) {
      if (!(lanes.leaderOf(need) instanceof Job<?> leader) || !seen.add(leader)) {
        continue;
      }
      if (leader == start.worker.job()) {
        return true;
      }
      Wait other = waits.get(Tasks.runner(leader));
      if (other != null && !other.isOver() && !Tasks.needsOnlyOne(other.future)) {
        open.addAll(other.needs());
      }
    }
    return false;
  }

  private void rescueIfAllWait() {
    if (waits.size() < runState.workers() + workers.spares()
        || waits.values().stream().anyMatch(Wait::isOver)) {
      return;
    }
    // Newest first: rescuing the deepest wait needs the fewest spares.
    List<Wait> newestFirst = new ArrayList<>(waits.values());
    Collections.reverse(newestFirst);
    for (Wait wait : newestFirst) {
      for (Runnable need : wait.needs()) {
        Runnable queued = findQueued(lanes.leaderOf(need));
        if (queued != null) {
          rescue(wait, queued);
          return;
        }
      }
    }
  }

  private @Nullable Runnable findQueued(Runnable need) {
    if (need instanceof Job<?> job && Tasks.isOwnedBy(job, owner)) {
      // A timer that is not due, or a task that a policy took away, is waiting but not queued.
      return Tasks.isWaiting(job) && queue.holds(job) ? job : null;
    }
    return queue.find(queued -> Tasks.given(queued) == need);
  }

  private void rescue(Wait wait, Runnable task) {
    if (runState.config().settings.maxSize() == 1) {
      wait.refuse(
          "the pool's only thread waits for a task queued behind it. Raise max-size, or chain the"
              + " tasks instead of waiting.");
      return;
    }
    if (workers.spares() == MOST_SPARES) {
      wait.refuse("all threads and " + MOST_SPARES + " spare threads already wait for this pool.");
      return;
    }
    // The spare takes the task from the queue itself, so a failed start loses nothing.

    if (!workers.startSpare(task)) {

      wait.refuse("all threads wait for this pool, and no spare thread could be started.");
    }
  }
}
