package dev.pool.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import dev.pool.PoolListener;
import dev.pool.PoolSettings;
import dev.pool.PoolState;
import dev.pool.PoolStats;
import dev.pool.QueueOrder;
import dev.pool.RunningTask;
import dev.pool.internal.queue.PriorityTaskQueue;
import dev.pool.internal.queue.SegmentQueue;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.UserQueue;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One pool: its parts, which reach each other through here, and the way in for the public API. */
public final class Engine {
  /** The patience of a wait without a time limit. */
  public static final long FOREVER = -1;

  final String name;
  volatile Config config;

  /**
   * Whether {@link #execute(Runnable)} may skip admission: not for a scheduler or a user's queue.
   */
  private final boolean hasShortcut;

  final RunState runState = new RunState();
  final TaskQueue queue;
  final IdleWorkers idle;
  final Workers workers;
  final Spinning spinning;
  final PoolLog log;
  final Failures failures;
  final Timer<Reminder> reminders;
  final Notifier notifier;
  final @Nullable Scheduling scheduling;
  final Admission admission;
  final BlockedCallers blocked = new BlockedCallers(this);
  final Dispatch dispatch = new Dispatch(this);
  final JobRunner runner;
  final Lanes lanes = new Lanes(this);
  final Drops drops = new Drops(this);
  final UnreadFailures unread = new UnreadFailures(this);
  final NestedWaits nested = new NestedWaits(this);
  final Watch watch = new Watch(this);
  final Gauges gauges = new Gauges(this);
  final Lifecycle lifecycle = new Lifecycle(this);

  private Engine(
      String name,
      PoolSettings settings,
      Hooks hooks,
      @Nullable ThreadFactory factory,
      @Nullable BlockingQueue<Runnable> userQueue,
      boolean scheduler) {
    Threads threads = new Threads();
    this.name = name;
    hasShortcut = !scheduler && userQueue == null;
    config = new Config(settings, hooks, hasShortcut);

    int capacity = scheduler ? TaskQueue.UNBOUNDED : settings.queueCapacity();
    if (userQueue != null) {
      queue = new UserQueue(userQueue);
    } else if (settings.queueOrder() == QueueOrder.PRIORITY) {
      queue = new PriorityTaskQueue(capacity, Job::priority);
    } else {
      queue = new SegmentQueue(capacity);
    }
    idle =
        queue instanceof UserQueue given ? new QueueTakers(this, given) : new ParkedWorkers(this);
    workers = new Workers(this, threads.forWorkers(settings, factory));
    spinning = new Spinning(settings.virtualThreads());
    log = new PoolLog(name);
    failures = new Failures(log, hooks.handler());
    reminders =
        new Timer<>(
            threads.forHelper("watch", name),
            due -> due.forEach(reminder -> Timer.survive(reminder::ring)));
    notifier = new Notifier(threads.forHelper("notifier", name), reminders);
    scheduling = scheduler ? new Scheduling(this, threads.forHelper("timer", name)) : null;
    admission = new Admission(this);
    runner = new JobRunner(this);
  }

  public static Engine start(
      String name,
      PoolSettings settings,
      Hooks hooks,
      @Nullable ThreadFactory factory,
      @Nullable BlockingQueue<Runnable> userQueue,
      boolean scheduler) {
    Engine engine = new Engine(name, settings, hooks, factory, userQueue, scheduler);
    engine.workers.startWanted();
    return engine;
  }

  public void reconfigure(PoolSettings settings, Hooks hooks) {
    config = new Config(settings, hooks, hasShortcut);
    if (scheduling == null) {
      queue.setCapacity(settings.queueCapacity());
    }
    idle.wakeAll();
    workers.startWanted();
    blocked.signalAll();
    watch.restart();
  }

  /** The shortest way in, for a bare task and a pool that has its threads. */
  public void execute(Runnable task) {
    if (runState.workers() < config.queuesBareTasksFrom
        || task instanceof Job
        || !queue.offer(task, 0)) {
      execute(task, null, 0);
    } else if (!idle.wakeOne() && !admission.keepsQueued(task)) {
      admission.admitSlowly(task, FOREVER);
    }
  }

  public void execute(Runnable task, @Nullable Object key, int priority) {
    // A job that already has an owner is wrapped, so that every owned job in a queue is its pool's.
    if (config.needsEnvelope
        || key != null
        || priority != 0
        || scheduling != null
        || (task instanceof Job<?> job && job.engine != null)) {
      submit(new RunnableJob(task), key, priority);
    } else {
      admission.admitPlain(task);
    }
  }

  public void submit(Job<?> job, @Nullable Object key, int priority) {
    submit(job, key, priority, FOREVER);
  }

  void submit(Job<?> job, @Nullable Object key, int priority, long patience) {
    try {
      Envelope.prepare(this, job, key, priority);
      Envelope.beginWait(this, job);
      admission.admit(job, patience);
    } catch (RuntimeException | Error refused) {
      job.engine = null; // It was never accepted, so cancelling it is no drop.
      throw refused;
    }
    Envelope.queued(job);
  }

  public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(
      Callable<T> task, @Nullable Object key, int priority) {
    CompletableJob<T> job = new CompletableJob<>(this, task);
    submit(job, key, priority);
    return job.future;
  }

  public <T> List<Future<T>> invokeAll(List<? extends Job<T>> jobs, long patience)
      throws InterruptedException {
    new Batch(this, patience).invokeAll(jobs);
    return new ArrayList<>(jobs);
  }

  public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long patience)
      throws InterruptedException, ExecutionException, TimeoutException {
    return new Batch(this, patience).invokeAny(tasks);
  }

  public ScheduledFuture<?> schedule(Runnable task, long delay) {
    return timers().submit(new OneShotJob<@Nullable Void>(task, delay), delay, false);
  }

  public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> task, long delay) {
    return timers().submit(new OneShotJob<>(task, delay), delay, false);
  }

  public ScheduledFuture<?> scheduleSuccessor(Runnable task, long delay) {
    Worker worker = Worker.current(this);
    boolean inherits = worker != null && worker.passPlaceOn();
    return timers().submit(new OneShotJob<@Nullable Void>(task, delay), delay, inherits);
  }

  public ScheduledFuture<?> schedulePeriodic(
      Runnable task, long delay, long period, boolean fixedRate) {
    return timers().submit(new PeriodicJob(timers(), task, delay, period, fixedRate), delay, false);
  }

  private Scheduling timers() {
    return requireNonNull(scheduling);
  }

  public void cancelTimers() {
    timers().cancelTimers();
  }

  public void stopPeriodicTasks() {
    timers().stopPeriodic(DropReason.SHUTDOWN);
  }

  public List<ScheduledFuture<?>> pendingTimers() {
    return timers().pending();
  }

  /** Called after a task or thread has left, other than by a worker's poll. */
  void placeFreed() {
    blocked.signal();
    lifecycle.tryTerminate();
  }

  void tellListeners(Consumer<PoolListener> event) {
    for (PoolListener listener : config.hooks.listeners()) {
      failures.guard(() -> event.accept(listener));
    }
  }

  /** Whether the pool has stopped accepting, which the queue knows just before the state does. */
  boolean isClosed() {
    return queue.isClosed();
  }

  /** Returns how many tasks count against the capacity. */
  int waitingCount() {
    return scheduling == null ? queue.size() : scheduling.placesTaken();
  }

  boolean isDrained() {
    return waitingCount() == 0;
  }

  public boolean awaitIdle(long patience) throws InterruptedException {
    return gauges.awaitIdle(patience);
  }

  public PoolStats stats() {
    return gauges.stats();
  }

  public List<RunningTask> runningTasks() {
    return watch.runningTasks();
  }

  public void reportFailure(Throwable failure) {
    failures.count();
    failures.report(failure);
  }

  public void cancelRunning() {
    workers.cancelRunning();
  }

  public void shutdown() {
    lifecycle.shutdown();
  }

  public List<Runnable> shutdownNow(Function<Callable<?>, Runnable> asRunnable) {
    return lifecycle.shutdownNow(asRunnable);
  }

  public boolean awaitTermination(long patience) throws InterruptedException {
    return lifecycle.awaitTermination(patience);
  }

  /** Whether termination waits for this thread, so that it must not wait for termination. */
  public boolean ownsCurrentThread() {
    return Worker.current(this) != null || lifecycle.isHeldByCurrentThread();
  }

  public boolean hasUserQueue() {
    return queue instanceof UserQueue;
  }

  public String name() {
    return name;
  }

  public PoolSettings settings() {
    return config.settings;
  }

  public PoolState state() {
    return runState.state();
  }
}
