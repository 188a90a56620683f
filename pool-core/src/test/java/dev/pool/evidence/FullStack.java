package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolBuilder;
import dev.pool.PoolStats;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;

/** Calls that {@link ExhaustionTest} makes at each depth on the way back from a stack overflow. */
enum FullStack {
  EXECUTE((pool, task) -> () -> pool.execute(task), false),
  SUBMIT_KEYED((pool, task) -> () -> pool.forKey("key").submit(task), false),
  SUBMIT_CHAINED((pool, task) -> () -> pool.submitCompletable(Executors.callable(task)), false),

  SCHEDULE((pool, task) -> () -> ((ScheduledThreadPool) pool).schedule(task, 0, DAYS), true),
  CANCEL_TIMER(
      (pool, task) -> {
        ScheduledThreadPool scheduler = (ScheduledThreadPool) pool;
        Future<?>[] timers = new Future<?>[FullStack.CALLS];
        Arrays.setAll(timers, unused -> scheduler.schedule(task, 1, DAYS));
        int[] next = {0};
        return () -> {
          timers[next[0]].cancel(true);
          next[0]++;
        };
      },
      true);

  /** How many calls get through in one round. Those that fail come first. */
  private static final int CALLS = 300;

  /** The later rounds meet compiled code. */
  private static final int ROUNDS = 40;

  private static int through;
  private static int failed;

  @SuppressWarnings("ImmutableEnumChecker")
  private final BiFunction<ThreadPool, Runnable, Runnable> call;

  private final boolean scheduled;

  FullStack(BiFunction<ThreadPool, Runnable, Runnable> call, boolean scheduled) {
    this.call = call;
    this.scheduled = scheduled;
  }

  public static void main(String[] arguments) throws Exception {
    QuietLog.switchOff();
    for (int round = 0; round < ROUNDS; round++) {
      Watchdog.run(() -> arguments[0], valueOf(arguments[0])::play);
    }
    assertThat(failed).as("calls that overflowed").isPositive();
  }

  private void play() throws Exception {
    PoolBuilder builder = ThreadPool.builder("stack").maxSize(2).daemon(true);
    ThreadPool pool = scheduled ? builder.buildScheduled() : builder.build();
    AtomicInteger runs = new AtomicInteger();
    through = 0;
    dive(call.apply(pool, runs::incrementAndGet));
    pool.submit(() -> {}).get();
    pool.close();
    PoolStats end = pool.stats();
    assertThat(runs.get() + end.droppedCount()).as("%s", end).isEqualTo(through).isEqualTo(CALLS);
    assertThat(end.queueRemaining()).isEqualTo(pool.settings().queueCapacity());
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void dive(Runnable call) {
    try {
      dive(call);
    } catch (StackOverflowError bottom) {
      // From here on, each frame that returns leaves a little more room.
    }
    if (through < CALLS) {
      try {
        call.run();
        through++;
      } catch (StackOverflowError | RejectedExecutionException | InternalError tooDeep) {
        failed++;
      }
    }
  }
}
