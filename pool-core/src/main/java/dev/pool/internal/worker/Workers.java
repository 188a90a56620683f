package dev.pool.internal.worker;

import dev.pool.internal.base.Config;
import dev.pool.internal.base.Failures;
import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.UserQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts the pool's threads, and rolls a start back if any part of it fails. No method throws. */
public final class Workers {
  private final RunState runState;
  private final TaskQueue queue;
  private final IdleWorkers idle;
  private final Roster roster;
  private final Retirement retirement;
  private final ThreadFactory factory;
  private final Consumer<Worker> loop;
  private final Failures failures;
  private final PoolLog log;
  private final PoolEvents events;
  private final AtomicInteger largest = new AtomicInteger();

  /** Why the latest attempt to start a thread failed, or null if it did not. */
  private volatile @Nullable Throwable startFailure;

  /** Each new thread runs the {@code loop}. */
  public Workers(
      RunState runState,
      TaskQueue queue,
      IdleWorkers idle,
      Roster roster,
      Retirement retirement,
      ThreadFactory factory,
      Consumer<Worker> loop,
      Failures failures,
      PoolLog log,
      PoolEvents events) {
    this.runState = runState;
    this.queue = queue;
    this.idle = idle;
    this.roster = roster;
    this.retirement = retirement;
    this.factory = factory;
    this.loop = loop;
    this.failures = failures;
    this.log = log;
    this.events = events;
  }

  /** Sees to it that a thread will look at the queue. Returns false if the pool has none. */
  public boolean signal() {
    return idle.wakeOne() || startIfWilling();
  }

  /** Wakes an idle worker, and returns whether {@link #signal} would have to start one instead. */
  public boolean signalNeedsThread() {
    return !idle.wakeOne() && isBelowWillingSize();
  }

  private boolean isBelowWillingSize() {
    return runState.workers() < runState.config().willingSize;
  }

  /** Starts a worker for the queue if growth allows. Returns false if the pool has none. */
  public boolean startIfWilling() {
    return !isBelowWillingSize()
        || !queue.hasTask()
        || start(null, runState.config().willingSize)
        || runState.workers() > 0;
  }

  /** Starts a worker, which runs {@code first} first, unless there are {@code limit} already. */
  public boolean start(@Nullable Runnable first, int limit) {
    if (!reserve(limit, first != null)) {
      return false;
    }
    int size = runState.workers();
    if (launch(first, false) == null) {
      runState.removeWorker();
      events.workArrived(); // Another caller may have queued a task, counting on this worker.
      events.mayHaveDrained();
      return false;
    }
    noteSize(size);
    if (size > runState.config().core) {
      idle.wakeAll(); // Those that went to sleep without a time limit now need one.
    }
    return true;
  }

  /** Starts the threads that prestart or the queued tasks call for. */
  public void startWanted() {
    // Counted once: with a short keep-alive, threads may retire as fast as they are started.
    Config config = runState.config();
    int missing =
        config.settings.prestart()
            ? Math.min(config.core, config.mostKept) - runState.workers()
            : 0;
    while (missing > 0 && start(null, runState.config().core)) {
      missing--;
    }
    int queued = queue.hasTask() ? queue.size() - idle.count() : 0;
    while (queued > 0 && start(null, runState.config().willingSize)) {
      queued--;
    }
  }

  /** Adds one to the worker count, if the state and the limit allow. */
  boolean reserve(int limit, boolean forNewTask) {
    while (true) {
      long word = runState.word();
      int size = RunState.workers(word);
      if (size >= limit || retirement.isOutOfWork(word)) {
        return false;
      }
      // A pool of one thread keeps its order: while its only worker was retiring, a task may have
      // been queued that the newcomer must not overtake.
      boolean overtakes = size == 0 && !(queue instanceof UserQueue) && queue.hasTask();
      if (forNewTask && (!RunState.isRunning(word) || overtakes)) {
        return false;
      }
      if (runState.changeWorkers(word, 1)) {
        return true;
      }
    }
  }

  /** Starts a thread beyond the pool's size, or returns null. */
  public @Nullable Worker startSpare() {
    runState.hold();
    Worker spare = launch(null, true);
    if (spare == null) {
      runState.releaseHold();
    }
    return spare;
  }

  private @Nullable Worker launch(@Nullable Runnable first, boolean spare) {
    Worker added = null;
    try {
      Worker worker = roster.add(first, spare);
      added = worker;
      Thread thread = factory.newThread(() -> loop.accept(worker));
      if (thread != null) {
        worker.berth.thread = thread;
        thread.start();
        startFailure = null;
        return worker;
      }
      Throwable failure = new IllegalStateException("The thread factory returned null.");
      startFailure = failure;
      log.noThread(failure);
    } catch (Throwable failure) {
      startFailure = failure;
      failures.reportNoThread(failure);
    }
    if (added != null) {
      roster.remove(added);
    }
    return null;
  }

  /** Called on a new worker's own thread. */
  void began() {
    noteSize(runState.workers());
    events.workArrived();
  }

  private void noteSize(int size) {
    int seen = largest.get();
    while (seen < size && !largest.compareAndSet(seen, size)) {
      seen = largest.get();
    }
  }

  /** Called on a worker's own thread; one whose loop {@code crashed} is still on the count. */
  void ended(Worker worker, boolean crashed) {
    roster.remove(worker);
    if (worker.spare) {
      runState.releaseHold();
    } else if (crashed) {
      runState.removeWorker();
    }
    if (queue.hasTask()) {
      signal(); // This worker may have been the one woken for it.
    }

    events.placeFreed();
  }

  public void interruptAll() {
    for (int number = 0; number < roster.length(); number++) {
      Thread thread = roster.threadOf(number);
      if (thread != null) {
        failures.interrupt(thread);
      }
    }
  }

  public @Nullable Throwable startFailure() {
    return startFailure;
  }

  public int largest() {
    return largest.get();
  }
}
