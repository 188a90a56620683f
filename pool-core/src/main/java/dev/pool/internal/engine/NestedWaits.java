package dev.pool.internal.engine;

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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets a task wait for a task of its own pool. When every thread of the pool is in an untimed wait
 * for the pool's futures, nothing could ever move again, so an awaited task is taken from the queue
 * and run on a spare thread. It is not run inline, where it would see its parent's thread-locals.
 */
final class NestedWaits {
  private static final int MOST_SPARES = 256;

  /** One thread's wait. */
  final class Wait implements AutoCloseable {
    private final Worker worker;
    private final Future<?> future;
    private final Consumer<List<Runnable>> nameNeeds;

    /** Completes, with the cause, if the wait could never end. */
    final CompletableFuture<String> refused = new CompletableFuture<>();

    private Wait(Worker worker, Future<?> future, Consumer<List<Runnable>> nameNeeds) {
      this.worker = worker;
      this.future = future;
      this.nameNeeds = nameNeeds;
    }

    boolean isRefused() {
      return refused.isDone();
    }

    IllegalStateException refusal() {
      return new IllegalStateException(
          "Pool '" + engine.name + "': this wait could never end, because " + refused.join());
    }

    private void refuse(String cause) {
      refused.complete(cause);
      LockSupport.unpark(worker.thread);
    }

    private boolean holdsKey() {
      Job<?> job = worker.job();
      return job != null && Job.member(job) != null;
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
        waits.remove(worker.thread, this);
        waiting = waits.size();
      }
    }
  }

  private final Engine engine;

  private final Map<@Nullable Thread, Wait> waits = new LinkedHashMap<>();

  private volatile int waiting;
  private final AtomicInteger spares = new AtomicInteger();
  private long rescued;

  NestedWaits(Engine engine) {
    this.engine = engine;
  }

  /** Registers a wait that is untimed and on a thread of this pool; returns null for any other. */
  @Nullable Wait begin(Future<?> future, Consumer<List<Runnable>> nameNeeds, long patience) {
    Worker worker = patience == Engine.FOREVER ? Worker.current(engine) : null;
    if (worker == null) {
      return null;
    }
    Wait wait = new Wait(worker, future, nameNeeds);
    synchronized (this) {
      waits.put(worker.thread, wait);
      waiting = waits.size();
      refuseIfBehindOwnKey(wait);
      rescueIfAllWait();
    }
    return wait;
  }

  void lookAgainSoon() {
    if (waiting > 0) {
      engine.notifier.post(this::lookAgain);
    }
  }

  /** Called whenever a thread blocks or leaves, or an awaited future comes to need another task. */
  void lookAgain() {
    if (waiting == 0) {
      return;
    }
    synchronized (this) {
      waits.values().forEach(this::refuseIfBehindOwnKey);
      rescueIfAllWait();
    }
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
      if (!(engine.lanes.leaderOf(need) instanceof Job<?> leader) || !seen.add(leader)) {
        continue;
      }
      if (leader == start.worker.job()) {
        return true;
      }
      Wait other = waits.get(leader.runner());
      if (other != null && !other.isOver() && !(other.future instanceof Race)) {
        open.addAll(other.needs());
      }
    }
    return false;
  }

  private void rescueIfAllWait() {
    if (waits.size() < engine.runState.workers() + spares()
        || waits.values().stream().anyMatch(Wait::isOver)) {
      return;
    }
    // Newest first: rescuing the deepest wait needs the fewest spares.
    List<Wait> newestFirst = new ArrayList<>(waits.values());
    Collections.reverse(newestFirst);
    for (Wait wait : newestFirst) {
      for (Runnable need : wait.needs()) {
        Runnable queued = findQueued(engine.lanes.leaderOf(need));
        if (queued != null) {
          rescue(wait, queued);
          return;
        }
      }
    }
  }

  private @Nullable Runnable findQueued(Runnable need) {
    if (need instanceof Job<?> job && job.engine == engine) {
      // A timer that is not due, or a task that a policy took away, is waiting but not queued.
      return job.isWaiting() && engine.queue.holds(job) ? job : null;
    }
    return engine.queue.find(queued -> Job.userTask(queued) == need);
  }

  private void rescue(Wait wait, Runnable task) {
    if (engine.config.max == 1) {
      wait.refuse(
          "the pool's only thread waits for a task queued behind it. Raise max-size, or chain the"
              + " tasks instead of waiting.");
      return;
    }
    if (spares() == MOST_SPARES) {
      wait.refuse("all threads and " + MOST_SPARES + " spare threads already wait for this pool.");
      return;
    }
    // The spare takes the task from the queue itself, so a failed start loses nothing.
    spares.incrementAndGet();
    engine.runState.hold();
    if (!engine.workers.startSpare(task)) {
      spares.decrementAndGet();
      engine.runState.releaseHold();
      wait.refuse("all threads wait for this pool, and no spare thread could be started.");
    }
  }

  /** Called by a new spare; returns whether its task was still queued. */
  boolean claim(Runnable task) {
    if (!engine.queue.remove(task)) {
      return false;
    }
    synchronized (this) {
      rescued++;
    }
    engine.placeFreed();
    return true;
  }

  void spareEnded() {
    spares.decrementAndGet();
  }

  int spares() {
    return spares.get();
  }

  synchronized long rescuedCount() {
    return rescued;
  }
}
