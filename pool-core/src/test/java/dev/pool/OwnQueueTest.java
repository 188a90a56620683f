package dev.pool;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Pools whose tasks wait in a {@code BlockingQueue} of the user's. */
class OwnQueueTest extends PoolFixture {
  private record Ranked(int rank, Runnable body) implements Runnable, Comparable<Ranked> {
    @Override
    public void run() {
      body.run();
    }

    @Override
    public int compareTo(Ranked other) {
      return Integer.compare(rank, other.rank);
    }
  }

  private record Due(long time, Runnable body) implements Runnable, Delayed {
    @Override
    public void run() {
      body.run();
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(time - System.nanoTime(), NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.signum(time - ((Due) other).time);
    }
  }

  private ThreadPool start(int core, int max, BlockingQueue<Runnable> queue) {
    return track(new ThreadPool(core, max, SHORT.toNanos(), NANOSECONDS, queue));
  }

  private ThreadPool oneThread(BlockingQueue<Runnable> queue, RejectionPolicy policy) {
    return track(new ThreadPool(1, 1, 0, SECONDS, queue, Thread::new, policy));
  }

  static Stream<Arguments> queues() {
    return Stream.of(
        argumentSet("array", new ArrayBlockingQueue<Runnable>(4)),
        argumentSet("linked", new LinkedBlockingQueue<Runnable>()),
        argumentSet("transfer", new LinkedTransferQueue<Runnable>()),
        argumentSet("synchronous", new SynchronousQueue<Runnable>()));
  }

  @Test
  void fourStagesHoldWithTheFiveArgumentConstructor() {
    BlockingQueue<Runnable> queue = new ArrayBlockingQueue<>(1);
    ThreadPool pool = start(1, 2, queue);
    Gate first = occupy(pool);
    pool.execute(NOTHING);
    Gate third = occupy(pool);

    assertRefused(() -> pool.execute(note("fourth")));
    assertThat(queue).containsExactly(NOTHING);
    assertThat(pool.stats().queueSize()).isEqualTo(1);
    assertThat(pool.stats().queueRemaining()).isZero();
    first.open();
    third.open();
    awaitPoolSize(pool, 1);
  }

  @ParameterizedTest
  @MethodSource("queues")
  void everyTaskRunsAndThePoolTerminates(BlockingQueue<Runnable> queue) throws Exception {
    ThreadPool pool =
        start(
            builder()
                .coreSize(2)
                .maxSize(4)
                .queue(queue)
                .rejectionPolicy(RejectionPolicy.block(LONG)));
    upTo(500).forEach(i -> pool.execute(note(i)));
    drain(pool);
    assertThat(ran).hasSize(500).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @MethodSource("queues")
  void taskRunsWhileTheLastThreadRetires(BlockingQueue<Runnable> queue) throws Exception {
    ThreadPool pool =
        track(
            new ThreadPool(0, 1, 2, MICROSECONDS, queue, Thread::new, RejectionPolicy.block(LONG)));
    for (int i : upTo(100)) {
      assertThat(resultOf(pool.submit(() -> i))).isEqualTo(i);
    }
  }

  @Test
  void synchronousQueueRefusesNothingWhileItsThreadIsFree() throws Exception {
    ThreadPool pool = start(1, 1, new SynchronousQueue<>());
    for (int i = 0; i < 500; i++) {
      resultOf(pool.submit(NOTHING));
    }
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @Test
  void priorityQueueSeesTheUsersOwnTasks() throws Exception {
    ThreadPool pool = start(1, 1, new PriorityBlockingQueue<>());
    occupy(pool);
    List.of(3, 1, 2).forEach(rank -> pool.execute(new Ranked(rank, note(rank))));

    assertThatThrownBy(() -> pool.execute(NOTHING)).isInstanceOf(ClassCastException.class);

    drain(pool);
    assertThat(ran).containsExactly(1, 2, 3);
  }

  @Test
  @SuppressWarnings("unchecked") // DelayQueue cannot be declared as a queue of Runnable.
  void delayQueueHoldsItsTasksBackEvenAfterShutdown() throws Exception {
    BlockingQueue<?> delays = new DelayQueue<Due>();
    ThreadPool pool =
        start(builder().coreSize(2).prestart(true).queue((BlockingQueue<Runnable>) delays));
    long due = System.nanoTime() + SHORT.toNanos();
    pool.execute(new Due(due, () -> ran.add(System.nanoTime() - due >= 0)));
    drain(pool);
    assertThat(ran).containsExactly(true);
  }

  @Test
  @SuppressWarnings("unchecked") // DelayQueue cannot be declared as a queue of Runnable.
  void shutdownNowReturnsTasksThatADelayQueueHoldsBack() {
    BlockingQueue<?> delays = new DelayQueue<Due>();
    ThreadPool pool =
        start(builder().coreSize(1).prestart(true).queue((BlockingQueue<Runnable>) delays));
    Due distant = new Due(System.nanoTime() + LONG.toNanos(), NOTHING);
    pool.execute(distant);
    assertThat(pool.shutdownNow()).containsExactly(distant);
  }

  @Test
  void cancelledTaskLeavesTheQueue() {
    BlockingQueue<Runnable> queue = new ArrayBlockingQueue<>(2);
    ThreadPool pool = start(1, 1, queue);
    occupy(pool);

    pool.submit(NOTHING).cancel(false);
    pool.submitCompletable(() -> 1).cancel(false);

    assertThat(queue).isEmpty();
    assertThat(pool.stats().droppedCount(DropReason.CANCELLED)).isEqualTo(2);
  }

  @Test
  void evictionCancelsOurFutureAndSparesAForeignOne() throws Exception {
    ThreadPool pool = oneThread(new ArrayBlockingQueue<>(1), RejectionPolicy.discardOldest());
    occupy(pool);
    Future<?> evicted = pool.submit(NOTHING);
    CompletableFuture<Integer> foreign = CompletableFuture.supplyAsync(() -> 1, pool);

    assertCancelled(evicted);
    assertRefused(() -> pool.execute(NOTHING));
    drain(pool);
    assertThat(foreign).isCompletedWithValue(1);
  }

  @Test
  void shutdownReleasesWaitersAndBlockedSubmitters() {
    ThreadPool pool = oneThread(new ArrayBlockingQueue<>(1), RejectionPolicy.block(LONG));
    occupy(pool);
    Future<?> waiting = pool.submit(NOTHING);
    Caller<Object> submitter = blockedIn(() -> pool.submit(note("late")));

    assertThat(pool.shutdownNow()).containsExactly(NOTHING);

    assertCancelled(waiting);
    assertThat(submitter.failure()).isInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void tasksAlreadyInTheQueueRunOnPrestartedThreads() throws Exception {
    drain(
        start(
            builder()
                .coreSize(1)
                .prestart(true)
                .queue(new LinkedBlockingQueue<>(List.of(note("early"))))));
    assertThat(ran).containsExactly("early");
  }

  @Test
  void threadsWaitingInTheQueueFollowAResize() {
    ThreadPool pool =
        start(builder().coreSize(4).prestart(true).queue(new LinkedBlockingQueue<>()));
    pool.reconfigure(settings -> settings.coreSize(1));
    awaitPoolSize(pool, 1);
  }

  @Test
  void nestedWaitDoesNotDeadlock() throws Exception {
    ThreadPool pool = start(2, 2, new LinkedBlockingQueue<>());
    CyclicBarrier both = new CyclicBarrier(2);
    Callable<Integer> parent =
        () -> {
          both.await();
          return pool.submit(() -> 1).get();
        };
    assertThat(inBackground(() -> pool.invokeAll(List.of(parent, parent))).result())
        .map(Future::get)
        .containsExactly(1, 1);
  }

  @Test
  void featuresThatWrapATaskAreRefused() {
    ThreadPool pool = start(1, 1, new LinkedBlockingQueue<>());
    assertThatIllegalStateException().isThrownBy(() -> pool.forKey("key"));
    assertThatIllegalStateException().isThrownBy(() -> pool.withPriority(1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.reconfigure(s -> s.runTimeout(LONG)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.reconfigure(s -> s.queueCapacity(5)));
  }

  @Test
  void taskRunsThoughItsTakerRetiresDuringASlowOffer() throws Exception {
    Gate slowOffer = gate();
    BlockingQueue<Runnable> queue =
        new LinkedBlockingQueue<>() {
          @Override
          public boolean offer(Runnable task) {
            slowOffer.run();
            return super.offer(task);
          }
        };
    ThreadPool pool =
        start(builder().coreSize(0).maxSize(4).growth(Growth.THREADS_FIRST).queue(queue));
    awaitParked(resultOf(pool.submit(Thread::currentThread)));
    Caller<Future<Integer>> submitter = inBackground(() -> pool.submit(() -> 1));
    slowOffer.awaitArrival();
    pool.reconfigure(settings -> settings.keepAlive(Duration.ofMillis(1)).stallAfter(SHORT));
    // Long enough for the stall watch, which would rescue the task, to find nothing and rest.
    consistently(() -> assertThat(pool.stats().poolSize()).isZero());

    slowOffer.open();

    assertThat(resultOf(submitter.result())).isEqualTo(1);
  }
}
