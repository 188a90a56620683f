package dev.pool.evidence;

import dev.pool.evidence.Contestant.Counts;
import dev.pool.evidence.Contestant.Policy;
import dev.pool.evidence.Contestant.Setup;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;

/**
 * Random calls on a pool whose tasks run until the script ends them. After each call it waits for
 * the pool to come to rest and writes down all that a user can see, so a seed has one transcript.
 */
final class PoolScript {
  private static final int CALLS = 30;
  private static final long LOOK_NANOS = 50_000;

  private final SplittableRandom random;
  private final Thread caller = Thread.currentThread();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final Set<String> failuresHeard = new ConcurrentSkipListSet<>();
  private final List<Task> tasks = new ArrayList<>();
  private final List<String> transcript = new ArrayList<>();
  private final Setup setup;
  private final Contestant contestant;
  private final ExecutorService pool;
  private int max;
  private int returned;

  private enum Phase {
    NOT_STARTED,
    RUNNING,
    ENDED,
    INTERRUPTED,
    RAN_ON_CALLER
  }

  PoolScript(long seed, Contestant.Maker maker) {
    random = new SplittableRandom(seed);
    max = 1 + random.nextInt(4);
    Policy policy = anyOf(List.of(Policy.values()));
    int capacity = random.nextInt(policy == Policy.DISCARD_OLDEST ? 1 : 0, 4);
    setup =
        new Setup(
            random.nextInt(max + 1),
            max,
            capacity,
            policy,
            random.nextBoolean(),
            random.nextBoolean());
    caller.setUncaughtExceptionHandler(this::hear);
    contestant = maker.make(setup, this::newThread);
    pool = contestant.executor();
  }

  private Thread newThread(Runnable worker) {
    Thread thread = new Thread(worker);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(this::hear);
    threads.add(thread);
    return thread;
  }

  /** Difference: our handler also hears of a future's failure, if nobody has read it in time. */
  private void hear(Thread unused, Throwable failure) {
    if (failure.getMessage().startsWith("executed")) {
      failuresHeard.add(failure.getMessage());
    }
  }

  List<String> play() {
    note(setup.toString());
    for (int call = 0; call < CALLS; call++) {
      int choice = random.nextInt(call < CALLS / 2 ? 18 : 20);
      note(
          switch (choice) {
            case 0, 1, 2, 3 -> give(false);
            case 4, 5, 6, 7, 8, 9 -> give(true);
            case 10, 11, 12, 13 -> endOne();
            case 14, 15, 16 -> cancelOne();
            case 17 -> resize();
            case 18 -> shutdown();
            default -> shutdownNow();
          });
    }
    note(shutdownNow());
    return transcript;
  }

  private String give(boolean submit) {
    Task task = new Task((submit ? "submitted " : "executed ") + tasks.size());
    tasks.add(task);
    try {
      if (submit) {
        task.future = pool.submit(task, "result");
      } else {
        pool.execute(task);
      }
      return task + " accepted";
    } catch (RejectedExecutionException e) {
      return task + " refused";
    }
  }

  private String endOne() {
    Task task = anyOf(running());
    if (task != null) {
      task.end.countDown();
      task.awaitEnd();
    }
    return "end " + task;
  }

  private String cancelOne() {
    boolean interrupt = random.nextBoolean();
    List<Task> latest = tasks.subList(Math.max(0, tasks.size() - 6), tasks.size());
    Task task = anyOf(latest.stream().filter(found -> found.future != null).toList());
    boolean wasRunning = running().contains(task);
    boolean cancelled = task != null && contestant.cancel(task.future, interrupt);
    if (cancelled && interrupt && wasRunning) {
      task.awaitEnd();
    }
    return "cancel(" + interrupt + ") of " + task + ": " + cancelled;
  }

  private String resize() {
    if (!setup.prestart() || pool.isShutdown()) {
      return "nothing";
    }
    max = 1 + random.nextInt(4);
    int core = random.nextInt(max + 1);
    contestant.resize(core, max);
    return "resize to " + core + "/" + max;
  }

  private String shutdown() {
    pool.shutdown();
    return "shutdown";
  }

  private String shutdownNow() {
    List<Task> running = running();
    List<Runnable> waiting = contestant.shutdownNow();
    returned += waiting.size();
    running.forEach(Task::awaitEnd);
    return "shutdownNow returns " + waiting;
  }

  private <T> T anyOf(List<T> some) {
    return some.isEmpty() ? null : some.get(random.nextInt(some.size()));
  }

  private List<Task> running() {
    return tasks.stream().filter(task -> task.phase == Phase.RUNNING).toList();
  }

  private void note(String call) {
    // Twice, since the threads, the tasks and the counts are read one after another.
    for (int looks = 0; looks < 2; looks++) {
      while (!isAtRest()) {
        LockSupport.parkNanos(LOOK_NANOS);
      }
    }
    List<String> fates = tasks.stream().map(Task::fate).toList();
    transcript.add(
        "%s -> %s, shut down %b, terminated %b, handler heard %s, %s"
            .formatted(
                call,
                contestant.counts(),
                pool.isShutdown(),
                pool.isTerminated(),
                failuresHeard,
                fates));
  }

  /** A woken thread still looks parked for a while, so this also accounts for every task. */
  private boolean isAtRest() {
    int parked = 0;
    for (Thread thread : threads) {
      switch (thread.getState()) {
        case WAITING, TIMED_WAITING -> parked++;
        case TERMINATED -> {}
        default -> {
          return false;
        }
      }
    }
    long started = tasks.stream().filter(Task::startedOnPool).count();
    int running = running().size();
    Counts counts = contestant.counts();
    long neverStart = counts.rejected() + contestant.withdrawn() + returned;
    int mostThreads = counts.queued() > 0 || pool.isShutdown() ? running : Math.max(running, max);
    return started + counts.queued() + neverStart == tasks.size()
        && counts.completed() == started - running
        && counts.active() == running
        && counts.threads() == parked
        && parked <= mostThreads;
  }

  private final class Task implements Runnable {
    private final String name;
    private final boolean fails = random.nextInt(4) == 0;
    private final CountDownLatch end = new CountDownLatch(1);
    private volatile Phase phase = Phase.NOT_STARTED;
    private Future<?> future;

    Task(String name) {
      this.name = name;
    }

    @Override
    public void run() {
      phase = Thread.currentThread() == caller ? Phase.RAN_ON_CALLER : hold();
      if (fails) {
        throw new IllegalStateException(name);
      }
    }

    private Phase hold() {
      phase = Phase.RUNNING;
      try {
        end.await();
        return Phase.ENDED;
      } catch (InterruptedException e) {
        return Phase.INTERRUPTED;
      }
    }

    void awaitEnd() {
      while (phase == Phase.RUNNING) {
        LockSupport.parkNanos(LOOK_NANOS);
      }
    }

    boolean startedOnPool() {
      return phase != Phase.NOT_STARTED && phase != Phase.RAN_ON_CALLER;
    }

    String fate() {
      return name + " " + phase + (future == null ? "" : " " + FutureScript.outcome(future));
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
