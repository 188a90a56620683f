package dev.pool.internal.engine;

import static dev.pool.internal.engine.RunState.isRunning;
import static dev.pool.internal.engine.RunState.isStopped;
import static dev.pool.internal.engine.RunState.workers;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The pool's threads: starts them, rolls back when that fails, and keeps their totals. */
final class Workers {
  private final Engine engine;
  private final ThreadFactory factory;
  private final Map<Integer, Worker> all = new ConcurrentHashMap<>();
  private final AtomicInteger numbers = new AtomicInteger();
  private final AtomicInteger largest = new AtomicInteger();

  /** Why the latest attempt to start a thread failed, or null if it did not. */
  private volatile @Nullable Throwable startFailure;

  /** Guarded by this, so that a worker's count is never in both places or in neither. */
  private long completedByEnded;

  Workers(Engine engine, ThreadFactory factory) {
    this.engine = engine;
    this.factory = factory;
  }

  /** Sees to it that a thread will look at the queue. Returns false if the pool has none. */
  boolean signal() {
    return engine.idle.wakeOne() || startIfWilling();
  }

  /** The same for the timer thread, which must not call the user's thread factory. */
  void signalFromTimer() {
    if (!engine.idle.wakeOne() && isBelowWillingSize()) {
      engine.notifier.post(this::signal);
    }
  }

  private boolean isBelowWillingSize() {
    return engine.runState.workers() < engine.config.willingSize;
  }

  /** Starts a worker for the queue if growth allows. Returns false if the pool has none. */
  boolean startIfWilling() {
    return !isBelowWillingSize()
        || !engine.queue.hasTask()
        || start(null, engine.config.willingSize)
        || engine.runState.workers() > 0;
  }

  /** Starts a worker, which runs {@code first} first, unless there are {@code limit} already. */
  boolean start(@Nullable Runnable first, int limit) {
    if (!reserve(limit, first != null)) {
      return false;
    }
    int size = engine.runState.workers();
    if (!launch(new Worker(engine, first, false))) {
      return false;
    }
    largest.accumulateAndGet(size, Math::max);
    if (size > engine.config.core) {
      engine.idle.wakeAll(); // Those that went to sleep without a time limit now need one.
    }
    return true;
  }

  /** Starts the threads that prestart or the queued tasks call for. */
  void startWanted() {
    // Counted once: with a short keep-alive, threads may retire as fast as they are started.
    int missing =
        engine.config.settings.prestart() ? engine.config.core - engine.runState.workers() : 0;
    while (missing > 0 && start(null, engine.config.core)) {
      missing--;
    }
    int queued = engine.queue.hasTask() ? engine.queue.size() - engine.idle.count() : 0;
    while (queued > 0 && start(null, engine.config.willingSize)) {
      queued--;
    }
  }

  /** Adds one to the worker count, if the state and the limit allow. */
  boolean reserve(int limit, boolean forNewTask) {
    while (true) {
      long word = engine.runState.word();
      if (workers(word) >= limit || isStopped(word)) {
        return false;
      }
      if (!isRunning(word) && (forNewTask || engine.isDrained())) {
        return false;
      }
      // A pool of one thread keeps its order: while its only worker was retiring, a task may have
      // been queued that the newcomer must not overtake.
      if (forNewTask && workers(word) == 0 && !engine.hasUserQueue() && engine.queue.hasTask()) {
        return false;
      }
      if (engine.runState.changeWorkers(word, 1)) {
        return true;
      }
    }
  }

  /** Runs one task on a thread beyond the pool's size. The caller has taken a hold for it. */
  boolean startSpare(Runnable task) {
    return launch(new Worker(engine, task, true));
  }

  private boolean launch(Worker worker) {
    try {
      Thread thread = factory.newThread(worker);
      if (thread != null) {
        worker.thread = thread;
        all.put(worker.number, worker);
        thread.start();
        startFailure = null;
        return true;
      }
      IllegalStateException failure =
          new IllegalStateException("The thread factory returned null.");
      startFailure = failure;
      engine.log.noThread(failure);
    } catch (Throwable failure) {
      startFailure = failure;
      engine.failures.report(failure);
    }
    all.remove(worker.number);
    if (!worker.spare) {
      engine.runState.removeWorker();
      // Another caller may have queued a task, counting on this worker. The watch tries again.
      engine.watch.wake();
      engine.lifecycle.tryTerminate();
    }
    return false;
  }

  /** Called on a new worker's own thread. */
  void began() {
    largest.accumulateAndGet(engine.runState.workers(), Math::max);
    engine.watch.wake();
  }

  /** Called on a worker's own thread; one whose loop {@code crashed} is still on the count. */
  void ended(Worker worker, boolean crashed) {
    synchronized (this) {
      completedByEnded += worker.completed();
      all.remove(worker.number);
    }
    if (worker.spare) {
      engine.nested.spareEnded();
      engine.runState.releaseHold();
    } else if (crashed) {
      engine.runState.removeWorker();
    }
    if (engine.queue.hasTask()) {
      signal(); // This worker may have been the one woken for it.
    }
    engine.nested.lookAgain();
    engine.placeFreed();
  }

  /**
   * Whether a worker other than this thread is about to take a task or go idle, so that a refusal
   * now could be false. Looks at no more than {@code most} workers.
   */
  boolean anyAboutToMakeRoom(int most, boolean idleHelps) {
    int left = most;
    for (Worker worker : all()) {
      if (worker.idle ? idleHelps : isBetweenTasks(worker)) {
        return true;
      }
      if (--left == 0) {
        break;
      }
    }
    return false;
  }

  private boolean isBetweenTasks(Worker worker) {
    return !worker.isBusy()
        && !worker.spare
        && worker.thread != Thread.currentThread()
        && worker.overstayedPhase != worker.phase();
  }

  /** Stops waiting for the workers that are free now, until each has run another task. */
  void ignoreLingering() {
    for (Worker worker : all()) {
      if (!worker.idle && isBetweenTasks(worker)) {
        worker.overstayedPhase = worker.phase();
      }
    }
  }

  void interruptAll() {
    for (Worker worker : all()) {
      Thread thread = worker.thread;
      if (thread != null) {
        engine.failures.guard(thread::interrupt);
      }
    }
  }

  /** Cancels the futures that users hold of running tasks. */
  void cancelRunning() {
    for (Worker worker : all()) {
      Job<?> job = worker.job();
      if (job != null && !(job instanceof RunnableJob)) {
        job.cancel(true);
      }
    }
  }

  /** Returns a live view, spares included. */
  Collection<Worker> all() {
    return all.values();
  }

  /** Returns a number that no live worker has. It is never negative, so it can pass for a slot. */
  int nextNumber() {
    int number;
    do {
      number = numbers.incrementAndGet() & Integer.MAX_VALUE;
    } while (all.containsKey(number));
    return number;
  }

  @Nullable Thread threadOf(int number) {
    Worker worker = all.get(number);
    return worker == null ? null : worker.thread;
  }

  @Nullable Throwable startFailure() {
    return startFailure;
  }

  int largest() {
    return largest.get();
  }

  int active() {
    return (int) all().stream().filter(worker -> !worker.spare && worker.isBusy()).count();
  }

  synchronized long completed() {
    return completedByEnded + all().stream().mapToLong(Worker::completed).sum();
  }
}
