package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolBuilder;
import dev.pool.PoolStats;
import dev.pool.PoolView;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** The books of one run of {@link Faults}: each task has one fate, and the pool is whole after. */
final class Audit {
  static final String POOL = "struck";

  /** One task, which can be held at its start. */
  final class Probe implements Runnable, Callable<String> {
    final CountDownLatch started = new CountDownLatch(1);
    final AtomicInteger runs = new AtomicInteger();
    private final Watchdog.Body body;
    boolean accepted;
    boolean mayBeDropped;
    boolean repeats;
    Future<?> future;

    private Probe(Watchdog.Body body) {
      this.body = body;
      probes.add(this);
    }

    @Override
    public void run() {
      runs.incrementAndGet();
      started.countDown();
      try {
        body.run();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public String call() {
      run();
      return "ran";
    }

    /** Gives this task to the pool, in a call that may fail. */
    Probe give(Function<Probe, Future<?>> way) throws Exception {
      accepted = faults.attempt(() -> future = way.apply(this));
      return this;
    }

    Probe execute(Executor executor) throws Exception {
      accepted = faults.attempt(() -> executor.execute(this));
      return this;
    }

    Probe droppable() {
      mayBeDropped = true;
      return this;
    }

    boolean isOver() {
      return !accepted || future.isDone();
    }
  }

  private final Faults faults;
  private final List<Probe> probes = new ArrayList<>();
  private final CountDownLatch gate = new CountDownLatch(1);
  private ThreadPool pool;

  Audit(Faults faults) {
    this.faults = faults;
  }

  static PoolBuilder threads(int count) {
    return anyQueue(count).queueCapacity(1_000);
  }

  /** Its handler keeps reported failures apart from those that end a thread. */
  static PoolBuilder anyQueue(int threads) {
    return ThreadPool.builder(POOL)
        .maxSize(threads)
        .daemon(true)
        .uncaughtExceptionHandler((thread, failure) -> {});
  }

  <P extends ThreadPool> P of(P built) {
    pool = built;
    return built;
  }

  Probe task() {
    return new Probe(() -> {});
  }

  Probe task(Watchdog.Body body) {
    return new Probe(body);
  }

  /** Returns a task that runs until the gate opens or it is interrupted. */
  Probe held() {
    return new Probe(gate::await);
  }

  /** Keeps a thread of the pool busy, before any fault. */
  Probe occupy(PoolView view) throws Exception {
    Probe blocker = held().give(task -> view.submit((Runnable) task));
    blocker.started.await();
    return blocker;
  }

  void openGate() {
    gate.countDown();
  }

  /** Checks, once the fault has passed, that nothing is lost or left over. */
  void close() throws Exception {
    openGate();
    long failedUnrun = 0;
    for (Probe probe : probes) {
      if (probe.future != null
          && !probe.repeats
          && failsWithTheFault(probe)
          && probe.runs.get() == 0) {
        failedUnrun++;
        probe.mayBeDropped = true;
      }
    }
    if (!pool.isShutdown()) {
      takesNewWork();
    }
    pool.shutdown();
    assertThat(pool.awaitTermination(1, DAYS)).isTrue();
    long unrun = 0;
    for (Probe probe : probes) {
      int least = probe.accepted && !probe.mayBeDropped ? 1 : 0;
      int most = !probe.accepted ? 0 : probe.repeats ? Integer.MAX_VALUE : 1;
      assertThat(probe.runs.get())
          .as("runs of task %d", probes.indexOf(probe))
          .isBetween(least, most);
      assertThat(probe.future == null || probe.future.isDone()).as("end of a future").isTrue();
      unrun += probe.accepted && probe.runs.get() == 0 ? 1 : 0;
    }
    PoolStats end = pool.stats();
    assertThat(end.poolSize() + end.activeCount() + end.queueSize()).as("%s", end).isZero();
    if (probes.stream().noneMatch(probe -> probe.repeats)) {
      // A task that is cancelled as it starts is neither dropped nor run.
      assertThat(end.droppedCount()).as("%s", end).isBetween(unrun - failedUnrun, unrun);
    }
  }

  private static boolean failsWithTheFault(Probe probe) throws InterruptedException {
    try {
      probe.future.get();
      return false;
    } catch (ExecutionException | CancellationException ended) {
      return Faults.isInjected(ended.getCause());
    }
  }

  private void takesNewWork() throws Exception {
    if (pool instanceof ScheduledThreadPool scheduler) {
      scheduler.schedule(() -> {}, 1, NANOSECONDS).get();
      scheduler.cancelTimers();
    }
    assertThat(pool.awaitIdle(Duration.ofDays(1))).isTrue();
    pool.reconfigure(settings -> settings.queueTimeout(null).runTimeout(null));
    assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
    assertThat(pool.awaitIdle(Duration.ofDays(1))).isTrue();
    assertThat(pool.stats().queueRemaining()).isEqualTo(pool.settings().queueCapacity());
  }
}
