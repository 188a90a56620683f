package dev.pool.internal.admission;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.DropReason;
import dev.pool.PoolSettings;
import dev.pool.internal.base.Failures;
import dev.pool.internal.base.RunState;
import dev.pool.internal.lending.Lending;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.TaskQueue.Candidate;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.JobRunner;
import dev.pool.internal.task.NestedWait;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.BlockedCallers.Caller;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Workers;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Deals with a task whose first try has failed, and does what a rejection policy can choose. */
public final class Overflow implements RejectedTask.Choices {
  /** How often to look again when the queue is full and yet shows nothing to evict. */
  private static final int MOST_EMPTY_LOOKS = 1_000;

  /** Others may keep taking the freed place, such as an evicted future that resubmits itself. */
  private static final int MOST_EVICTIONS = 100;

  private static final long NAP_NANOS = 10_000;

  private final String name;
  private final RunState runState;
  private final TaskQueue queue;
  private final Backlog backlog;
  private final Admission admission;
  private final Workers workers;
  private final Roster roster;
  private final Lanes lanes;
  private final Drops drops;
  private final FullKeys fullKeys;
  private final Lending lending;
  private final JobRunner runner;
  private final Failures failures;
  private final AtomicLong rejected = new AtomicLong();

  public Overflow(
      String name,
      RunState runState,
      TaskQueue queue,
      Backlog backlog,
      Admission admission,
      Workers workers,
      Roster roster,
      Lanes lanes,
      Drops drops,
      FullKeys fullKeys,
      Lending lending,
      JobRunner runner,
      Failures failures) {
    this.name = name;
    this.runState = runState;
    this.queue = queue;
    this.backlog = backlog;
    this.admission = admission;
    this.workers = workers;
    this.roster = roster;
    this.lanes = lanes;
    this.drops = drops;
    this.fullKeys = fullKeys;
    this.lending = lending;
    this.runner = runner;
    this.failures = failures;
  }

  void handle(Runnable task) {
    if (!findsRoom(task)) {
      askPolicy(task, false, FOREVER);
    }
  }

  /** Returns false if the pool is full, and throws if it is shut down or can have no thread. */
  boolean findsRoom(Runnable task) {
    if (admission.tryPatiently(task, 0)) {
      return true;
    }
    Throwable startFailure = workers.startFailure();
    if (queue.isClosed()) {
      countRejection();
      throw refusal("it is shut down.", null);
    }
    if (startFailure != null && runState.workers() == 0) {
      countRejection();
      throw refusal("it has no thread and could not start one.", startFailure);
    }
    return false;
  }

  void askPolicy(Runnable task, boolean mustWait, long patience) {
    PoolSettings settings = runState.config().settings;
    RejectedTask rejected = new RejectedTask(name, this, failures, settings, task, patience);
    if (mustWait) {
      refuseHopelessFanOut(task, settings);
      rejected.waitForRoom(settings.blockTimeout());
    } else {
      rejected.askPolicy();
    }
  }

  /** Its caller would go on to wait for the task, so even room would not help. */
  private void refuseHopelessFanOut(Runnable task, PoolSettings settings) {
    boolean onOnlyThread = settings.maxSize() == 1 && roster.current() != null;
    if (onOnlyThread || fullKeys.isBehindCaller(task)) {
      throw new IllegalStateException(
          "Pool '%s': this wait could never end, because %s"
              .formatted(
                  name,
                  onOnlyThread
                      ? "the pool's only thread waits for room in it. Raise max-size."
                      : "the awaited task would be behind the key of the task that waits for it."));
    }
  }

  @Override
  public void runHere(Runnable task) {
    runner.runOnCaller(task);
  }

  @Override
  public void discard(Runnable task) {
    if (Tasks.carriesForeignFuture(task)) {
      throw refusal(
          task,
          " The task is a Future made elsewhere, so dropping it would hang its waiters.",
          null);
    }
    drops.dropLoose(task, DropReason.DISCARDED);
  }

  @Override
  public void expire(Runnable task) {
    drops.expireUnplaced((Job<?>) task);
  }

  @Override
  public void evictFor(Runnable task) {
    if (Tasks.key(task) == null && runState.config().capacity > 0 && drops.exchangeOldest(task)) {
      workers.signal();
      return;
    }
    int evictions = 0;
    int emptyLooks = 0;
    int overdraft;
    do {
      int capacity = runState.config().capacity;
      if (queue.isClosed() || capacity == 0 || emptyLooks == MOST_EMPTY_LOOKS) {
        throw refusal(task, "", null);
      }
      if (FullKeys.refused(task)) {
        overdraft = 0;
        if (evictWithinKey(task)) {
          return;
        }
        continue;
      }
      // In a queue that was shrunk below its length, one newcomer still costs one task.
      overdraft = Math.max(0, queue.size() - capacity);
      Candidate victim = lanes.followers.nextToEvict();
      if (victim == null) {
        emptyLooks++;
        LockSupport.parkNanos(this, NAP_NANOS);
      } else if (victim.priority() > Tasks.priority(task) || evictions++ == MOST_EVICTIONS) {
        discard(task);
        return;
      } else if (Tasks.carriesForeignFuture(victim.task())) {
        throw oldestIsForeign(task);
      } else {
        drops.drop(victim.task(), DropReason.EVICTED);
      }
    } while (!admission.tryPatiently(task, overdraft));
  }

  private boolean evictWithinKey(Runnable task) {
    FullKeys.Eviction outcome =
        fullKeys.evictFor(task, oldest -> drops.drop(oldest, DropReason.EVICTED));
    if (outcome == FullKeys.Eviction.OLDEST_IS_FOREIGN) {
      throw oldestIsForeign(task);
    }
    return outcome == FullKeys.Eviction.DONE;
  }

  private RejectedExecutionException oldestIsForeign(Runnable task) {
    return refusal(
        task,
        " The oldest task is a Future made elsewhere, so evicting it would hang its waiters.",
        null);
  }

  @Override
  public boolean waitForRoom(Runnable task, long patience) throws InterruptedException {
    long deadline = Clock.in(patience);
    if (fullKeys.isBehindCaller(task)) {
      throw refusal(
          task, " The caller is that key's running task, and would wait for itself.", null);
    }
    BooleanSupplier lend = () -> patience > 0 && lending.lendTo(task);
    Caller self = new Caller();
    try (NestedWait nested = lending.beginWaitForRoom(self, lanes.lastBefore(task))) {
      BooleanSupplier attempt =
          () ->
              admission.tryPatiently(task, 0) || (nested != null && tryOnLoan(task, nested, lend));
      boolean admitted = fullKeys.awaitRoom(self, task, attempt, deadline);
      if (admitted && nested != null) {
        lending.awaitOwnPlace(nested, deadline);
      }
      return admitted;
    }
  }

  private boolean tryOnLoan(Runnable task, NestedWait nested, BooleanSupplier lend) {
    if (backlog.admitOnLoan(task, lend)) {
      return true;
    }
    // Other callers may have refilled the key's line, and the task named last may be over.
    Runnable last = lanes.lastBefore(task);
    if (last != null) {
      nested.needs(last, false);
    }
    return false;
  }

  @Override
  public RejectedExecutionException refusal(
      Runnable task, String detail, @Nullable Throwable cause) {
    if (queue.isClosed()) {
      return refusal("it is shut down.", cause);
    }
    int capacity = runState.config().settings.queueCapacity();
    Backlog.Fullness full =
        FullKeys.refused(task)
            ? fullKeys.fullness(task)
            : backlog.fullness(
                task, "the queue is full (" + backlog.placesTaken() + " of " + capacity + ")");
    String fix = "Raise " + full.settings() + ", or choose another rejection-policy.";
    return refusal(full.state() + detail + "\n" + fix, cause);
  }

  RejectedExecutionException refusal(String why, @Nullable Throwable cause) {
    return new RejectedExecutionException("Pool '" + name + "' rejected a task: " + why, cause);
  }

  @Override
  public void countRejection() {
    rejected.incrementAndGet();
  }

  public long rejectedCount() {
    return rejected.get();
  }
}
