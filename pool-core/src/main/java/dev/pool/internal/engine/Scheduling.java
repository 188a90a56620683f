package dev.pool.internal.engine;

import dev.pool.DropReason;
import dev.pool.internal.timer.Clock;
import dev.pool.internal.timer.Inboxes;
import dev.pool.internal.timer.Timer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What makes a pool a scheduler. Its queue has no limit of its own: each task holds one place here,
 * from admission until it starts, or for a periodic task until it ends for good.
 */
final class Scheduling {
  private final Engine engine;
  private final Timer<TimerJob<?>> timer;
  private final Inboxes<TimerJob<?>> inboxes;

  /** The places in use, and the spare ones that the inboxes keep. */
  private final AtomicInteger places = new AtomicInteger();

  private final Set<PeriodicJob> periodic = ConcurrentHashMap.newKeySet();

  Scheduling(Engine engine, ThreadFactory timerThreads) {
    this.engine = engine;
    this.timer = new Timer<>(timerThreads, this::queueDue);
    this.inboxes = timer.inboxes;
  }

  /** Admits a timer or lets the policy decide. One that {@code inherits} a place always fits. */
  <V extends @Nullable Object> TimerJob<V> submit(TimerJob<V> job, long delay, boolean inherits) {
    Envelope.prepare(engine, job, null, 0);
    if (!admitInSparePlace(job) && !admit(job, this::startWaiting, inherits)) {
      engine.admission.admitSlowly(job, Engine.FOREVER);
    }
    if (delay <= 0) {
      timer.handOverDue(); // Without waiting for the timer thread to wake.
    }
    return job;
  }

  /** Admits a one-shot timer if it can have the place of one that was just cancelled. */
  private boolean admitInSparePlace(TimerJob<?> job) {
    long word = engine.runState.word();
    Config config = engine.config;
    return job instanceof OneShotJob
        && RunState.isRunning(word)
        && RunState.workers(word) >= config.leastWorking
        && places.get() <= config.capacity // It may have been lowered since.
        && inboxes.addInSparePlace(job);
  }

  /** Frees the place of a cancelled one-shot timer and counts it, if that is quick. */
  boolean withdrawFresh(OneShotJob<?> job) {
    return inboxes.withdraw(job);
  }

  long withdrawnFresh() {
    return inboxes.withdrawnCount();
  }

  /** One attempt to admit a timer. */
  boolean admit(TimerJob<?> job) {
    return admit(job, this::startWaiting);
  }

  /** One attempt to admit any task, which {@code put} then puts where it waits. */
  <J extends Job<?>> boolean admit(J job, Predicate<J> put) {
    return admit(job, put, false);
  }

  private <J extends Job<?>> boolean admit(J job, Predicate<J> put, boolean evenIfFull) {
    if (!takePlace(evenIfFull ? Integer.MAX_VALUE : engine.config.capacity)) {
      return false;
    }
    boolean admitted = false;
    try {
      // The state is read after taking the place, and a shutdown reads the places after setting the
      // state. So either this task is refused, or the pool stays up for it.
      admitted = engine.runState.isRunning() && put.test(job);
      return admitted;
    } finally {
      if (!admitted) {
        forget(job);
        engine.lifecycle.tryTerminate();
      }
    }
  }

  private boolean takePlace(int capacity) {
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

  private boolean startWaiting(TimerJob<?> job) {
    int wanted = engine.config.leastWorking;
    if (engine.runState.workers() < wanted
        && !engine.workers.start(null, wanted)
        && engine.runState.workers() == 0) {
      return false;
    }
    if (!(job instanceof PeriodicJob repeating)) {
      return timer.add(job);
    }
    periodic.add(repeating);
    // Join the set first and look second, or a shutdown could miss this task.
    if (engine.runState.isRunning() && arm(job)) {
      return true;
    }
    // If the shutdown saw it, the task counts as accepted and stopped.
    return !periodic.remove(repeating);
  }

  /** Puts a job that others can reach into the timer; false if the timer is closed. */
  boolean arm(TimerJob<?> job) {
    boolean added = timer.add(job);
    // The unlock in add is a fence, so a cancel sees which inbox the job is in, or is seen here.
    if (added && job.isDone()) {
      timer.remove(job); // A cancel looked for it just before it was there.
    }
    return added;
  }

  private void queueDue(List<TimerJob<?>> due) {
    for (TimerJob<?> job : due) {
      Envelope.beginWait(engine, job);
      if (!engine.queue.offer(job, 0)) {
        engine.queue.append(job, false);
      }
      if (job.isDone()) {
        engine.queue.remove(job); // Cancelled on its way from the timer to the queue.
      } else {
        Envelope.queued(job);
      }
    }
    engine.workers.signalFromTimer();
    engine.nested.lookAgainSoon();
    engine.watch.wake();
  }

  void started(Job<?> job) {
    if (!(job instanceof PeriodicJob)) {
      releasePlace(job);
    }
  }

  /** Takes a job that will never run out of the timer or the queue. */
  void withdraw(Job<?> job) {
    if (!(job instanceof TimerJob<?> timed && timer.remove(timed))) {
      engine.queue.remove(job);
    }
    forget(job);
  }

  void releasePlace(Job<?> job) {
    forget(job);
    engine.placeFreed();
  }

  private void forget(Job<?> job) {
    if (job instanceof PeriodicJob) {
      periodic.remove(job);
    }
    places.decrementAndGet();
  }

  void stopPeriodic(DropReason reason) {
    for (PeriodicJob job : List.copyOf(periodic)) {
      if (periodic.remove(job)) {
        job.cancel(reason);
      }
    }
  }

  void cancelTimers() {
    stopPeriodic(DropReason.CANCELLED);
    long now = Clock.now();
    for (TimerJob<?> job : timer.snapshot()) {
      Object given = Job.userTask(job);
      // A task that is itself a future, such as a cron schedule, would stay pending for ever.
      if (job.dueAt() > now
          && job.cancelIfWaiting(DropReason.CANCELLED)
          && given instanceof Future<?> future) {
        engine.failures.guard(() -> future.cancel(false));
      }
    }
  }

  List<ScheduledFuture<?>> pending() {
    return List.copyOf(timer.snapshot());
  }

  /** Ends the timer, and returns what it held in due order. */
  List<TimerJob<?>> close() {
    return timer.close();
  }

  int placesTaken() {
    return inboxes.returnSparePlaces(spares -> places.addAndGet(-spares));
  }

  int timerCount() {
    return timer.size();
  }
}
