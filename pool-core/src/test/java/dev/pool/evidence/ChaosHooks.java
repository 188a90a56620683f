package dev.pool.evidence;

import dev.pool.PoolBuilder;
import dev.pool.PoolListener;
import dev.pool.TaskContext;
import dev.pool.evidence.ChaosPlan.Kind;
import dev.pool.evidence.ChaosPlan.Trouble;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** The user's code around a round's tasks: it counts its calls, and throws if the plan says so. */
final class ChaosHooks implements PoolListener {
  /** The ticket that this thread is submitting or running, as the travelling context. */
  static final ThreadLocal<Object> CONTEXT = new ThreadLocal<>();

  private static final String PLANNED = "A planned failure of a hook.";

  final LongAdder before = new LongAdder();
  final LongAdder after = new LongAdder();
  final LongAdder overruns = new LongAdder();
  final AtomicInteger shutdowns = new AtomicInteger();
  final AtomicInteger terminations = new AtomicInteger();
  private final ChaosPlan plan;
  private final Ledger ledger;

  ChaosHooks(ChaosPlan plan, Ledger ledger) {
    this.plan = plan;
    this.ledger = ledger;
  }

  void install(PoolBuilder builder) {
    builder.uncaughtExceptionHandler((thread, failure) -> hear(failure));
    if (plan.has(Trouble.FAILING_FACTORY)) {
      // The stall time also sets how soon the pool tries again for a thread.
      builder.threadFactory(ChaosHooks::unreliableThread).stallAfter(Duration.ofMillis(8));
    } else {
      builder.daemon(true).virtualThreads(plan.has(Trouble.VIRTUAL_THREADS));
    }
    if (plan.has(Trouble.FAILING_HOOKS)) {
      builder.listener(this);
      if (plan.kind != Kind.USERS_QUEUE) {
        builder.onWaitTime(nanos -> mayFail()).onRunTime(nanos -> mayFail());
      }
    }
    if (plan.has(Trouble.CONTEXT)) {
      builder.context(this::capture).decorator(task -> () -> runInContext(task));
    }
  }

  private void hear(Throwable failure) {
    if (failure instanceof Ticket.Failure own) {
      own.ticket.noteReport();
    } else if (failure instanceof TimeoutException) {
      overruns.increment();
    } else if (!PLANNED.equals(failure.getMessage())) {
      ledger.violation(new AssertionError("The handler heard of something unplanned", failure));
    }
    mayFail();
  }

  private TaskContext capture() {
    Object captured = CONTEXT.get();
    return () -> {
      Object previous = CONTEXT.get();
      CONTEXT.set(captured);
      return () -> {
        CONTEXT.set(previous);
        mayFail();
      };
    };
  }

  private void runInContext(Runnable task) {
    Object entered = CONTEXT.get();
    task.run();
    if (CONTEXT.get() != entered) {
      ledger.violation(new AssertionError(entered + " ended in another context"));
    }
  }

  private static Thread unreliableThread(Runnable worker) {
    int luck = ThreadLocalRandom.current().nextInt(8);
    if (luck == 0) {
      return null;
    }
    if (luck == 1) {
      throw new IllegalStateException(PLANNED);
    }
    Thread thread =
        new Thread(worker, "chaos-unreliable") {
          @Override
          public synchronized void start() {
            if (luck == 2) {
              throw new OutOfMemoryError(PLANNED);
            }
            super.start();
          }
        };
    thread.setDaemon(true);
    return thread;
  }

  private void mayFail() {
    if (plan.has(Trouble.FAILING_HOOKS) && ThreadLocalRandom.current().nextInt(256) == 0) {
      throw new IllegalStateException(PLANNED);
    }
  }

  @Override
  public void beforeExecute(Thread thread, Runnable task) {
    before.increment();
    mayFail();
  }

  @Override
  public void afterExecute(Runnable task, Throwable failure) {
    after.increment();
    mayFail();
  }

  @Override
  public void onShutdown() {
    shutdowns.incrementAndGet();
    throw new IllegalStateException(PLANNED);
  }

  @Override
  public void terminated() {
    terminations.incrementAndGet();
    throw new IllegalStateException(PLANNED);
  }
}
