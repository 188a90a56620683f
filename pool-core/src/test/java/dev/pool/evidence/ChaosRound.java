package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.InvalidSettingsException;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import dev.pool.QueueOrder;
import dev.pool.ThreadPool;
import dev.pool.evidence.ChaosPlan.Ending;
import dev.pool.evidence.ChaosPlan.Kind;
import dev.pool.evidence.ChaosPlan.Trouble;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One pool's life: producers use it, this thread meddles with it, and then the books are read. */
final class ChaosRound {
  private static final long MEDDLING_PAUSE_NANOS = 500_000;

  final ChaosPlan plan;
  final Ledger ledger;
  final List<Ticket.Key> keys = Stream.generate(Ticket.Key::new).limit(8).toList();

  /** For each producer and priority, the serial of the task that started last. */
  final int[][] latestStarted = new int[ChaosPlan.MOST_PRODUCERS][Ticket.PRIORITIES];

  /** Built by {@link #play}, so that a hang in the builder is seen too. */
  volatile ThreadPool pool;

  /** Set before any call of shutdownNow, and so before its interrupts. */
  volatile boolean stopping;

  /** Set once the pool has terminated: a task that runs then is one that shutdownNow returned. */
  volatile boolean over;

  /** A producer or worker that was seen lately. */
  volatile Thread interruptTarget;

  private final ChaosHooks hooks;
  private final AtomicBoolean ended = new AtomicBoolean();
  private final Queue<Runnable> returned = new ConcurrentLinkedQueue<>();
  private volatile PoolSettings firstSettings;

  ChaosRound(ChaosPlan plan) {
    this.plan = plan;
    ledger = new Ledger(plan);
    hooks = new ChaosHooks(plan, ledger);
  }

  private ThreadPool buildPool() {
    while (true) {
      PoolBuilder builder = ThreadPool.builder("chaos").prestart(plan.random.nextBoolean());
      plan.shuffle(builder);
      hooks.install(builder);
      try {
        return switch (plan.kind) {
          case FIFO -> builder.build();
          case PRIORITY -> builder.queueOrder(QueueOrder.PRIORITY).build();
          case SCHEDULER -> builder.buildScheduled();
          case USERS_QUEUE -> builder.queue(plan.usersQueue()).build();
        };
      } catch (InvalidSettingsException contradiction) {
        // Draw again.
      }
    }
  }

  void play() throws Exception {
    pool = buildPool();
    firstSettings = pool.settings();
    List<Future<?>> producers = new ArrayList<>();
    for (int number = 0; number < plan.producers; number++) {
      ChaosProducer producer = new ChaosProducer(this, number, plan.random.split());
      producers.add(Watchdog.start("producer-" + number, producer::produce));
    }
    for (Future<?> producer : producers) {
      while ((plan.has(Trouble.RESIZES) || plan.has(Trouble.STRAY_INTERRUPTS))
          && !producer.isDone()) {
        meddle();
      }
      producer.get();
    }
    if (plan.ending == Ending.WHEN_IDLE) {
      pool.awaitIdle(Duration.ofDays(1));
      pool.shutdown();
    } else if (plan.ending == Ending.SHUTDOWN_THEN_NOW) {
      stop();
    }
    pool.awaitTermination(1, DAYS);
    over = true;
    returned.forEach(Runnable::run);
    ledger.close();
    ledger.reconcile(pool, hooks);
  }

  private void meddle() {
    LockSupport.parkNanos(MEDDLING_PAUSE_NANOS);
    Thread target = interruptTarget;
    if (target != null) {
      target.interrupt();
    }
    if (plan.has(Trouble.RESIZES)) {
      PoolSettings before = pool.settings();
      try {
        pool.reconfigure(plan::shuffle);
      } catch (InvalidSettingsException contradiction) {
        assertThat(pool.settings()).as("settings after a refused change").isEqualTo(before);
      }
    }
  }

  /** The first producer to run out of moves shuts the pool down under the others. */
  void producerIsSpent() {
    if (plan.ending != Ending.WHEN_IDLE && ended.compareAndSet(false, true)) {
      if (plan.ending == Ending.SHUTDOWN_NOW) {
        stop();
      } else {
        pool.shutdown();
      }
    }
  }

  private void stop() {
    stopping = true;
    returned.addAll(pool.shutdownNow());
  }

  /** Whether unkeyed tasks must start by priority, and then in the order they were given. */
  boolean keepsOrder() {
    return plan.has(Trouble.ONE_THREAD) && plan.kind != Kind.USERS_QUEUE;
  }

  @Override
  public String toString() {
    if (pool == null) {
      return plan + ", before the pool was built";
    }
    return "%s%nbuilt with %s%nnow %s%n%s%nrunning: %s"
        .formatted(plan, firstSettings, pool.settings(), pool, pool.runningTasks());
  }
}
