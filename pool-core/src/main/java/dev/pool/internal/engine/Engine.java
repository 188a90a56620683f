package dev.pool.internal.engine;

import dev.pool.DropReason;
import dev.pool.PoolSettings;
import dev.pool.QueueOrder;
import dev.pool.TaskContext;
import dev.pool.internal.admission.Admission;
import dev.pool.internal.admission.Backlog;
import dev.pool.internal.admission.BareFollowers;
import dev.pool.internal.admission.Drops;
import dev.pool.internal.admission.FullKeys;
import dev.pool.internal.admission.Intake;
import dev.pool.internal.admission.Lanes;
import dev.pool.internal.admission.Overflow;
import dev.pool.internal.admission.Placement;
import dev.pool.internal.admission.PlainBacklog;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.Failures;
import dev.pool.internal.base.Holds;
import dev.pool.internal.base.Hooks;
import dev.pool.internal.base.Listeners;
import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.PoolLog;
import dev.pool.internal.base.RunState;
import dev.pool.internal.base.Spinning;
import dev.pool.internal.base.Threads;
import dev.pool.internal.lending.Families;
import dev.pool.internal.lending.Lending;
import dev.pool.internal.lending.WaitWatch;
import dev.pool.internal.monitor.Gauges;
import dev.pool.internal.monitor.Sampler;
import dev.pool.internal.monitor.StartRetries;
import dev.pool.internal.monitor.Watch;
import dev.pool.internal.queue.PriorityTaskQueue;
import dev.pool.internal.queue.SegmentQueue;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.UserQueue;
import dev.pool.internal.schedule.DueJobs;
import dev.pool.internal.schedule.ScheduledBacklog;
import dev.pool.internal.schedule.Scheduler;
import dev.pool.internal.sizing.Sizer;
import dev.pool.internal.sync.Headroom;
import dev.pool.internal.task.Activity;
import dev.pool.internal.task.Deadlines;
import dev.pool.internal.task.Envelopes;
import dev.pool.internal.task.HeldFailure;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.JobRunner;
import dev.pool.internal.task.NestedWait;
import dev.pool.internal.task.Owner;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.task.UnreadFailures;
import dev.pool.internal.timer.Chore;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.TimeSource;
import dev.pool.internal.timer.Timer;
import dev.pool.internal.worker.BlockedCallers;
import dev.pool.internal.worker.IdleWorkers;
import dev.pool.internal.worker.ParkedWorkers;
import dev.pool.internal.worker.QueueTakers;
import dev.pool.internal.worker.Retirement;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import dev.pool.internal.worker.WorkerLoop;
import dev.pool.internal.worker.Workers;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes the parts of one pool and connects them. It has no state and decides nothing. */
public final class Engine {
  // What the public API calls.
  public final String name;
  public final RunState runState;
  public final Owner owner = new JobOwner();
  public final Intake intake;
  public final BareFollowers bareFollowers;
  public final Failures failures;
  public final Listeners listeners;
  public final UnreadFailures unread;
  public final Roster roster = new Roster();
  public final Sampler sampler;
  public final Gauges gauges;
  public final Lifecycle lifecycle;
  public final @Nullable Scheduler scheduler;
  public final boolean hasUserQueue;

  // What the calls from below are passed on to.
  private final TimeSource timerTime;
  private final PoolLog log;
  private final Spinning spinning;
  private final TaskQueue queue;
  private final Notifier notifier;
  private final JobRunner runner;
  private final BlockedCallers blocked;
  private final IdleWorkers idle;
  private final Workers workers;
  private final WorkerLoop loop;
  private final Lanes lanes;
  private final Backlog backlog;
  private final Drops drops;
  private final Lending lending;
  private final Sizer sizer;
  private final Watch watch;

  public Engine(
      String name,
      PoolSettings settings,
      Hooks hooks,
      @Nullable ThreadFactory factory,
      @Nullable BlockingQueue<Runnable> userQueue,
      boolean scheduled,
      TimeSource timerTime) {
    Preload.once();
    this.timerTime = timerTime;
    this.name = name;
    hasUserQueue = userQueue != null;
    PoolEvents events = new Events();
    Threads threads = new Threads();
    runState = new RunState(new Config(settings, hooks, !scheduled && !hasUserQueue));
    log = new PoolLog(name);
    failures = new Failures(log, hooks.handler());
    spinning = new Spinning(settings.virtualThreads());
    listeners = new Listeners(hooks.listeners(), failures);
    Holds holds = new Holds(runState, events);
    queue = userQueue != null ? new UserQueue(userQueue) : builtInQueue(settings, scheduled);
    Timer<Reminder> reminders = new Timer<>(threads.forHelper("watch", name), Reminder::ring);
    notifier = new Notifier(threads.forHelper("notifier", name), reminders, this::wakeIdleWorkers);

    Deadlines deadlines = new Deadlines(reminders, notifier, failures, log);
    Envelopes envelopes = new Envelopes(owner, runState, deadlines);
    unread = new UnreadFailures(failures, notifier, holds);
    runner = new JobRunner(owner, failures, listeners, deadlines);

    Retirement retirement = new Retirement(runState, this::isDrained, notifier);
    blocked = new BlockedCallers(queue);
    idle =
        queue instanceof UserQueue given
            ? new QueueTakers(runState, given, retirement, blocked)
            : new ParkedWorkers(runState, queue, retirement, spinning, blocked);
    ThreadFactory workerThreads = threads.forWorkers(settings, factory);
    workers =
        new Workers(
            runState,
            queue,
            idle,
            roster,
            retirement,
            workerThreads,
            this::work,
            failures,
            log,
            events);

    lanes = new Lanes(runState, queue, workers, notifier, envelopes, events);
    bareFollowers = new BareFollowers(runState, queue, lanes, roster);
    WaitWatch waitWatch = new WaitWatch(reminders, notifier, roster, this::lookAtWaits);
    Families families = new Families(roster, queue, envelopes, waitWatch::wake);
    lending =
        new Lending(
            runState,
            queue,
            idle,
            roster,
            workers,
            families,
            lanes::leaderOf,
            waitWatch,
            log,
            events);
    loop =
        new WorkerLoop(
            runState,
            queue,
            idle,
            workers,
            retirement,
            blocked,
            runner,
            lending,
            roster,
            notifier,
            events);

    Placement placement = new Placement(runState, queue, idle, workers, lanes, events);
    backlog =
        scheduled
            ? new ScheduledBacklog(
                runState,
                queue,
                placement,
                workers,
                events,
                new Timer<>(
                    timerTime,
                    threads.forHelper("timer", name),
                    new DueJobs(queue, envelopes, workers, notifier, events)))
            : new PlainBacklog(runState, queue, placement, lanes, roster);
    drops = new Drops(owner, queue, backlog, lanes, log, events);
    FullKeys fullKeys = new FullKeys(runState, queue, lanes, blocked, roster, holds);
    Admission admission =
        new Admission(runState, queue, backlog, idle, roster, workers, spinning, fullKeys);
    Overflow overflow =
        new Overflow(
            name, runState, queue, backlog, admission, workers, roster, lanes, drops, fullKeys,
            lending, runner, failures);
    intake = new Intake(runState, queue, idle, envelopes, backlog, placement, overflow, families);
    scheduler =
        backlog instanceof ScheduledBacklog timed
            ? new Scheduler(timerTime, intake, timed, roster, failures)
            : null;

    sizer =
        new Sizer(
            runState,
            queue,
            idle,
            roster,
            failures,
            overflow::rejectedCount,
            reminders,
            notifier,
            log,
            this::resize);
    sampler = new Sampler(runState, queue, idle, roster);
    gauges =
        new Gauges(
            runState, queue, backlog, idle, roster, workers, loop, overflow, drops, failures,
            sampler, sizer, notifier);
    StartRetries retries = new StartRetries(runState, queue, workers, drops, notifier);
    Runnable eachRound =
        () -> {
          retries.look();
          waitWatch.wakeIfNeeded();
        };
    watch = new Watch(runState, reminders, notifier, sampler, gauges, sizer, log, eachRound);

    Runnable tidyUp =
        () -> {
          unread.close();
          listeners.terminated();
          reminders.close();
          backlog.close();
          notifier.close();
        };
    lifecycle =
        new Lifecycle(
            runState,
            queue,
            backlog,
            idle,
            workers,
            retirement,
            blocked,
            holds,
            listeners,
            lending,
            notifier,
            tidyUp);
  }

  private static TaskQueue builtInQueue(PoolSettings settings, boolean scheduled) {
    int capacity = scheduled ? TaskQueue.UNBOUNDED : settings.queueCapacity();
    return settings.queueOrder() == QueueOrder.PRIORITY
        ? new PriorityTaskQueue(capacity, Tasks::priority)
        : new SegmentQueue(capacity);
  }

  /** Starts the threads that the settings call for. */
  public void start() {
    workers.startWanted();
  }

  /** Puts new settings in force, and tells each part that sleeps on the old ones. */
  public void reconfigure(PoolSettings settings, Hooks hooks) {
    Headroom.require();
    sizer.reconfigure(settings, hooks);
    backlog.setCapacity(settings.queueCapacity());
    resize();
    watch.restart();
  }

  private void resize() {
    idle.wakeAll();
    workers.startWanted();
    blocked.signalAll();
  }

  public List<Runnable> shutdownNow(Function<Callable<?>, Runnable> asRunnable) {
    Headroom.require();
    String why = log.describe(DropReason.SHUTDOWN);
    Sweep sweep = new Sweep(queue, backlog, lanes, workers, drops, asRunnable, why);
    lifecycle.stop(sweep);
    return sweep.returned;
  }

  /** Whether termination waits for this thread, so that it must not wait for termination. */
  public boolean ownsCurrentThread() {
    return roster.current() != null || lifecycle.isHeldByCurrentThread();
  }

  private void wakeIdleWorkers() {
    idle.wakeAll();
  }

  private void lookAtWaits() {
    lending.look();
  }

  private boolean isDrained() {
    return backlog.placesTaken() == 0;
  }

  private void work(Worker worker) {
    loop.run(worker);
  }

  private void placeFreed() {
    blocked.signal();
    lifecycle.tryTerminate();
  }

  private final class Events implements PoolEvents {
    @Override
    public void placeFreed() {
      Engine.this.placeFreed();
    }

    @Override
    public void mayHaveDrained() {
      lifecycle.tryTerminate();
    }

    @Override
    public void workArrived() {
      watch.wake();
    }
  }

  private final class JobOwner implements Owner {
    @Override
    public void runByHand(Job<?> job) {
      runner.runOnCaller(job);
    }

    @Override
    public void started(Job<?> job, boolean byHand) {
      if (byHand && queue.remove(job)) {
        placeFreed();
      }
      backlog.started(job);
      lanes.started(job);
    }

    @Override
    public void finished(Job<?> job, @Nullable Activity worker) {
      lanes.finished(job, (Worker) worker);
      placeFreed();
    }

    @Override
    public void neverRuns(Job<?> job, DropReason reason) {
      drops.settle(job, reason);
    }

    @Override
    public String describe(DropReason reason) {
      return log.describe(reason);
    }

    @Override
    public @Nullable HeldFailure holdUnread(
        Object future, Throwable failure, @Nullable TaskContext context) {
      return unread.hold(future, failure, context);
    }

    @Override
    public void reportOverdue() {
      unread.reportOverdue();
    }

    @Override
    public void seeThrough(Chore step) {
      notifier.tryHere(step);
    }

    @Override
    public TimeSource timerTime() {
      return timerTime;
    }

    @Override
    public @Nullable Thread threadOf(int workerNumber) {
      return roster.threadOf(workerNumber);
    }

    @Override
    public <F> boolean awaitBriefly(F future, Predicate<? super F> ended, long patience) {
      return spinning.awaitBriefly(future, ended, patience);
    }

    @Override
    public @Nullable NestedWait beginWait(
        Future<?> future, Consumer<NestedWait> nameNeeds, long patience) {
      if (runState.workers() == 0) {
        notifier.standIn(); // The awaited future's own completion may be stranded.
      }
      return lending.begin(future, nameNeeds, patience);
    }
  }
}
