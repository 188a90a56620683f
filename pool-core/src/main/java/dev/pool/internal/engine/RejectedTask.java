package dev.pool.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import dev.pool.Rejection;
import dev.pool.internal.queue.TaskQueue.Candidate;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A task that met a full pool, and what each choice of the policy does with it. */
final class RejectedTask implements Rejection {
  /** How often to look again when the queue is full and yet shows nothing to evict. */
  private static final int MOST_EMPTY_LOOKS = 1_000;

  /** Others may keep taking the freed place, such as an evicted future that resubmits itself. */
  private static final int MOST_EVICTIONS = 100;

  private static final long NAP_NANOS = 10_000;

  private final Engine engine;
  private final Runnable task;
  private final Object given;
  private final long patience;
  private final Config config;
  private boolean chosen;
  private boolean counted;

  /** Whether the task has found a fate, after which the submitter must not be told otherwise. */
  private boolean settled;

  RejectedTask(Engine engine, Runnable task, long patience) {
    this.engine = engine;
    this.task = task;
    this.given = requireNonNull(Job.userTask(task));
    this.patience = patience;
    this.config = engine.config;
  }

  void askPolicy() {
    try {
      config.settings.rejectionPolicy().reject(this);
    } catch (RuntimeException | Error failure) {
      if (!settled) {
        chosen = true;
        count();
        throw failure;
      }
      engine.failures.report(failure);
    }
    if (!settled) {
      chosen = false; // No choice, or one that was refused and whose refusal the policy swallowed.
      discard();
    }
  }

  private void choose() {
    if (chosen) {
      throw new IllegalStateException("A choice has already been made for this rejected task.");
    }
    chosen = true;
  }

  private void count() {
    if (!counted) {
      counted = true;
      engine.admission.countRejection();
    }
  }

  @Override
  public String poolName() {
    return engine.name;
  }

  @Override
  public Object task() {
    return given;
  }

  @Override
  public RejectedExecutionException exception() {
    return refusal("", null);
  }

  private RejectedExecutionException refusal(String detail, @Nullable Throwable cause) {
    count();
    if (engine.isClosed()) {
      return engine.admission.refusal("it is shut down.", cause);
    }
    int capacity = engine.config.settings.queueCapacity();
    String queue = "the queue is full (" + engine.waitingCount() + " of " + capacity + ")";
    String state;
    if (engine.scheduling != null) {
      state = queue + ", counting its timers.";
    } else {
      int threads = engine.runState.workers();
      String busy =
          Job.member(task) != null && engine.workers.active() < engine.config.max
              ? "its key is busy"
              : threads == 1 ? "its 1 thread is busy" : "all " + threads + " threads are busy";
      state = busy + " and " + (capacity == 0 ? "there is no queue (0 of 0)" : queue) + ".";
    }
    String limits = engine.scheduling == null ? "max-size or queue-capacity" : "queue-capacity";
    String fix = "Raise " + limits + ", or choose another rejection-policy.";
    return engine.admission.refusal(state + detail + "\n" + fix, cause);
  }

  @Override
  public void runHere() {
    if (Job.member(task) != null) {
      waitForRoom(config.settings.blockTimeout());
      return;
    }
    choose();
    count();
    settled = true;
    engine.runner.runOnCaller(task);
  }

  @Override
  public void discard() {
    choose();
    dropNewcomer();
  }

  private void dropNewcomer() {
    if (Job.carriesForeignFuture(task)) {
      throw refusal(
          " The task is a Future made elsewhere, so dropping it would hang its waiters.", null);
    }
    count();
    settled = true;
    engine.drops.dropLoose(task, DropReason.DISCARDED);
  }

  @Override
  public void discardOldest() {
    choose();
    count();
    int evictions = 0;
    for (int emptyLooks = 0; !settled; ) {
      int capacity = engine.config.settings.queueCapacity();
      if (engine.isClosed() || capacity == 0 || emptyLooks == MOST_EMPTY_LOOKS) {
        throw exception();
      }
      // In a queue that was shrunk below its length, one newcomer still costs one task.
      int overdraft = capacity < 0 ? 0 : Math.max(0, engine.queue.size() - capacity);
      Candidate victim = nextToEvict();
      if (victim == null) {
        emptyLooks++;
        LockSupport.parkNanos(this, NAP_NANOS);
      } else if (victim.priority() > Job.priority(task) || evictions++ == MOST_EVICTIONS) {
        dropNewcomer();
        return;
      } else if (Job.carriesForeignFuture(victim.task())) {
        throw refusal(
            " The oldest task is a Future made elsewhere, so evicting it would hang its waiters.",
            null);
      } else {
        engine.drops.drop(victim.task(), DropReason.EVICTED);
      }
      settled = engine.admission.tryAdmit(task, overdraft);
    }
  }

  private @Nullable Candidate nextToEvict() {
    return Stream.concat(Stream.ofNullable(engine.queue.nextToEvict()), engine.lanes.evictable())
        .min(Candidate.EVICTION_ORDER)
        .orElse(null);
  }

  @Override
  public void waitForRoom(Duration timeout) {
    long limit = Math.max(0, Config.nanos(timeout));
    choose();
    try {
      settled =
          engine.blocked.await(
              task, patience == Engine.FOREVER ? limit : Math.min(limit, patience));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw refusal(" The caller was interrupted while it waited for room.", e);
    }
    if (!settled) {
      throw refusal(
          " No room came within the block-timeout of " + Durations.format(timeout) + ".", null);
    }
  }

  @Override
  public Runnable takeTask() {
    choose();
    if (Job.member(task) != null) {
      throw refusal(" The task has a key, whose order would break if it ran elsewhere.", null);
    }
    count();
    settled = true;
    if (task instanceof Job<?> job && job.envelope != null) {
      job.envelope.queueDeadline = null; // It no longer waits in this pool.
    }
    return task;
  }
}
