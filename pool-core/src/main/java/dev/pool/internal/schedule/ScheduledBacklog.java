package dev.pool.internal.schedule;

import dev.pool.DropReason;
import dev.pool.internal.admission.Backlog;
import dev.pool.internal.admission.FullKeys;
import dev.pool.internal.admission.Placement;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.OneShotJob;
import dev.pool.internal.task.PeriodicJob;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.task.TimerJob;
import dev.pool.internal.timer.Inboxes;
import dev.pool.internal.timer.Timer;
import dev.pool.internal.worker.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;

/**
 * The backlog of a scheduler: a timer in front of the queue. That queue has no limit of its own.
 * Each task holds one place here, from admission until it starts, or for a periodic task until it
 * ends for good.
 */
public final class ScheduledBacklog implements Backlog, PeriodicJob.Keeper {
  private final RunState runState;
  private final TaskQueue queue;
  private final Placement placement;
  private final Workers workers;
  private final PoolEvents events;
  final Timer<TimerJob<?>> timer;
  private final Inboxes<TimerJob<?>> inboxes;

  /** The places in use, and those that the inboxes keep. */
  private final AtomicInteger places = new AtomicInteger();

  @SuppressWarnings("UnnecessaryLambda") // Made once, since counting must not allocate.
  private final IntUnaryOperator takeBackKept = kept -> places.addAndGet(-kept);

  /** Guarded by itself. Removing from this kind of set allocates nothing. */
  private final Set<Job<?>> periodic = Collections.newSetFromMap(new IdentityHashMap<>());

  public ScheduledBacklog(
      RunState runState,
      TaskQueue queue,
      Placement placement,
      Workers workers,
      PoolEvents events,
      Timer<TimerJob<?>> timer) {
    this.runState = runState;
    this.queue = queue;
    this.placement = placement;
    this.workers = workers;
    this.events = events;
    this.timer = timer;
    this.inboxes = timer.inboxes;
  }

  @Override
  public boolean takesBareTasks() {
    return false;
  }

  /** Admits a one-shot timer if it can have the place of one that was just cancelled. */
  boolean admitInKeptPlace(OneShotJob<?> job) {
    long word = runState.word();
    Config config = runState.config();
    return RunState.isRunning(word)
        && RunState.workers(word) >= config.readyForTimers
        && places.get() <= config.capacity // It may have been lowered since.
        && inboxes.addInKeptPlace(job);
  }

  @Override
  public boolean admit(Runnable task, int overdraft, boolean mayGrow) {
    return admit(task, overdraft, mayGrow, false);
  }

  /** Admits a timer with no delay, if there is room, and queues it behind those due before it. */
  boolean admitDue(TimerJob<?> job, int overdraft) {
    return admit(job, overdraft, false, true);
  }

  private boolean admit(Runnable task, int overdraft, boolean mayGrow, boolean due) {
    if (!takePlace((long) runState.config().capacity + overdraft)) {
      return false;
    }
    boolean admitted = false;
    try {
      // The state is read after taking the place, and a shutdown reads the places after setting the
      // state. So either this task is refused, or the pool stays up for it.
      admitted =
          runState.isRunning()
              && (task instanceof TimerJob<?> job
                  ? startWaiting(job, due)
                  : placement.place(task, 0, mayGrow));
      return admitted;
    } finally {
      if (!admitted) {
        places.decrementAndGet();
        if (FullKeys.refused(task)) {
          events.placeFreed(); // A blocked caller may have found this place taken.
        } else {
          events.mayHaveDrained();
        }
      }
    }
  }

  private boolean takePlace(long capacity) {
    while (true) {
      int taken = places.get();
      if (taken >= capacity && placesTaken() >= capacity) {
        return false;
      }
      if (taken < capacity && places.compareAndSet(taken, taken + 1)) {
        return true;
      }
    }
  }

  private boolean startWaiting(TimerJob<?> job, boolean due) {
    int wanted = runState.config().readyForTimers;
    if (runState.workers() < wanted && !workers.start(null, wanted) && runState.workers() == 0) {
      return false;
    }
    if (!(job instanceof PeriodicJob)) {
      return due ? timer.addDue(job) : timer.add(job);
    }
    synchronized (periodic) {
      periodic.add(job);
    }
    // Join the set first and look second, or a shutdown could miss this task. If a shutdown has
    // taken it from the set, it counts as accepted and stopped.
    try {
      return (runState.isRunning() && arm(job, due)) || !forgetPeriodic(job);
    } catch (RuntimeException | Error failure) {
      if (forgetPeriodic(job)) {
        throw failure;
      }
      return true;
    }
  }

  private boolean forgetPeriodic(Job<?> job) {
    synchronized (periodic) {
      return periodic.remove(job);
    }
  }

  @Override
  public boolean arm(TimerJob<?> job) {
    return arm(job, false);
  }

  private boolean arm(TimerJob<?> job, boolean due) {
    boolean added = due ? timer.addDue(job) : timer.add(job);
    // A look that also publishes. With a plain read of the state:
    //   this thread: notes the job's inbox, and finds it pending
    //   canceller:   ends it, reads a stale note, and looks in the wrong inbox
    if (added && !Tasks.publishWhilePending(job)) {
      timer.remove(job); // A cancel looked for it just before it was there.
    }
    return added;
  }

  @Override
  public boolean admitOnLoan(Runnable task, BooleanSupplier lend) {
    if (task instanceof TimerJob || Tasks.key(task) != null) {
      return false;
    }
    places.incrementAndGet(); // It gives that back as it starts.
    boolean lent = false;
    try {
      lent = lend.getAsBoolean();
      return lent;
    } finally {
      if (!lent) {
        places.decrementAndGet();
      }
    }
  }

  @Override
  public boolean idleWorkerHelps(Runnable task) {
    return false;
  }

  @Override
  public Fullness fullness(Runnable task, String queueState) {
    return new Fullness(queueState + ", counting its timers.", "queue-capacity");
  }

  @Override
  public void started(Job<?> job) {
    if (!(job instanceof PeriodicJob)) {
      releasePlace(job);
    }
  }

  @Override
  public boolean withdraw(Job<?> job, DropReason reason) {
    if (reason == DropReason.CANCELLED
        && job instanceof OneShotJob<?> fresh
        && inboxes.withdraw(fresh)) {
      return true;
    }
    if (!(job instanceof TimerJob<?> timed && timer.remove(timed))) {
      queue.remove(job);
    }
    forget(job);
    return false;
  }

  @Override
  public void releasePlace(Job<?> job) {
    forget(job);
    events.placeFreed();
  }

  private void forget(Job<?> job) {
    if (job instanceof PeriodicJob) {
      forgetPeriodic(job);
    }
    places.decrementAndGet();
  }

  @Override
  public long cancelsCounted() {
    return inboxes.withdrawnCount();
  }

  @Override
  public void stopRepeating(DropReason reason) {
    List<Job<?>> all;
    synchronized (periodic) {
      all = new ArrayList<>(periodic);
    }
    for (Job<?> job : all) {
      if (forgetPeriodic(job)) {
        Tasks.cancel(job, reason);
      }
    }
  }

  @Override
  public void close() {
    timer.close();
  }

  @Override
  public List<TimerJob<?>> timers() {
    List<TimerJob<?>> all = timer.snapshot();
    Collections.sort(all);
    return all;
  }

  @Override
  public int placesTaken() {
    return inboxes.returnKeptPlaces(takeBackKept);
  }

  @Override
  public int timerCount() {
    return timer.size();
  }

  /** The capacity is read from the settings as each place is taken. */
  @Override
  public void setCapacity(int capacity) {}
}
