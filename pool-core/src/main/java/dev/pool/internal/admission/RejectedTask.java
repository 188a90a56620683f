package dev.pool.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.pool.PoolSettings;
import dev.pool.Rejection;
import dev.pool.internal.base.Durations;
import dev.pool.internal.base.Failures;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Headroom;
import dev.pool.internal.task.Tasks;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A task that met a full pool, as the policy sees it. It gets one choice and is counted once. */
final class RejectedTask implements Rejection {
  /** What the pool can do with such a task. A call that throws has left the task unaccepted. */
  interface Choices {
    void runHere(Runnable task);

    void discard(Runnable task);

    void evictFor(Runnable task);

    /** Gives up on a task whose own timeout has passed. */
    void expire(Runnable task);

    boolean waitForRoom(Runnable task, long patience) throws InterruptedException;

    RejectedExecutionException refusal(Runnable task, String detail, @Nullable Throwable cause);

    void countRejection();
  }

  private final String poolName;
  private final Choices choices;
  private final Failures failures;
  private final PoolSettings settings;
  private final Runnable task;
  private final Object given;
  private final long patience;
  private boolean chosen;
  private boolean counted;

  /** Whether the task has found a fate, after which the submitter must not be told otherwise. */
  private boolean settled;

  RejectedTask(
      String poolName,
      Choices choices,
      Failures failures,
      PoolSettings settings,
      Runnable task,
      long patience) {
    this.poolName = poolName;
    this.choices = choices;
    this.failures = failures;
    this.settings = settings;
    this.task = task;
    this.given = requireNonNull(Tasks.given(task));
    this.patience = patience;
  }

  void askPolicy() {
    try {
      settings.rejectionPolicy().reject(this);
    } catch (RuntimeException | Error failure) {
      if (!settled) {
        chosen = true;
        count();
        throw failure;
      }
      failures.reportHook(failure);
    }
    if (!settled) {
      chosen = false; // No choice, or one that was refused and whose refusal the policy swallowed.
      discard();
    }
  }

  private void choose() {
    Headroom.require(); // The user's policy may have gone deep.
    if (chosen) {
      throw new IllegalStateException("A choice has already been made for this rejected task.");
    }
    chosen = true;
  }

  private void count() {
    if (!counted) {
      counted = true;
      choices.countRejection();
    }
  }

  @Override
  public String poolName() {
    return poolName;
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
    return choices.refusal(task, detail, cause);
  }

  @Override
  public void runHere() {
    if (Tasks.key(task) != null) {
      waitForRoom(settings.blockTimeout());
      return;
    }
    choose();
    count();
    settled = true;
    choices.runHere(task);
  }

  @Override
  public void discard() {
    choose();
    count();
    choices.discard(task);
    settled = true;
  }

  @Override
  public void discardOldest() {
    choose();
    count();
    choices.evictFor(task);
    settled = true;
  }

  @Override
  public void waitForRoom(Duration timeout) {
    long limit = Math.max(0, Clock.nanos(timeout));
    choose();
    try {
      settled =
          choices.waitForRoom(task, Math.min(Math.min(limit, patience), Tasks.timeLeft(task)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw refusal(" The caller was interrupted while it waited for room.", e);
    }
    if (!settled && Tasks.timeLeft(task) == 0) {
      if (Tasks.carriesForeignFuture(task)) {
        throw refusal(" No room came within the task's timeout.", null);
      }
      choices.expire(task);
      settled = true;
    }
    if (!settled) {
      throw refusal(
          " No room came within the block-timeout of " + Durations.format(timeout) + ".", null);
    }
  }

  @Override
  public Runnable takeTask() {
    choose();
    if (Tasks.key(task) != null) {
      throw refusal(" The task has a key, whose order would break if it ran elsewhere.", null);
    }
    count();
    settled = true;
    Tasks.endWait(task); // It no longer waits in this pool.
    return task;
  }
}
