package dev.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The context, the decorator and the times that go with each task. */
class TaskHookTest extends PoolFixture {
  private static final ThreadLocal<String> USER = ThreadLocal.withInitial(() -> "nobody");

  private static TaskContext captureUser() {
    String captured = USER.get();
    return () -> {
      String before = USER.get();
      USER.set(captured);
      return () -> USER.set(before);
    };
  }

  private PoolBuilder withUser(int threads, int capacity) {
    USER.set("alice");
    return builder(threads, capacity).context(TaskHookTest::captureUser);
  }

  @Test
  void contextTravelsThroughEveryWayIn() throws Exception {
    ThreadPool pool = start(withUser(1, 10).queueOrder(QueueOrder.PRIORITY));
    Callable<String> user = USER::get;

    assertThat(
            List.of(
                resultOf(CompletableFuture.supplyAsync(USER::get, pool)),
                resultOf(pool.submit(user)),
                resultOf(pool.submitCompletable(user)),
                resultOf(pool.forKey("key").withPriority(1).submit(user)),
                pool.invokeAll(List.of(user)).get(0).get(),
                pool.invokeAny(List.of(user))))
        .containsOnly("alice");
    USER.set("bob");
    assertThat(resultOf(pool.submit(user))).isEqualTo("bob");
  }

  @Test
  void contextTravelsWithEveryRunOfATimer() throws Exception {
    ScheduledThreadPool pool = track(withUser(1, 10).buildScheduled());
    pool.scheduleAtFixedRate(() -> ran.add(USER.get()), 0, 1, MILLISECONDS);
    assertThat(resultOf(pool.schedule(USER::get, 1, MILLISECONDS))).isEqualTo("alice");
    eventually(() -> assertThat(ran).hasSizeGreaterThan(2));
    assertThat(ran).containsOnly("alice");
  }

  @Test
  void workerGetsItsOwnStateBackThoughTheTaskFails() throws Exception {
    ThreadFactory observed =
        worker ->
            new Thread(
                () -> {
                  worker.run();
                  ran.add(USER.get());
                });
    ThreadPool pool = start(withUser(1, 10).threadFactory(observed));
    pool.execute(this::explode);
    drain(pool);
    eventually(() -> assertThat(ran).containsExactly("nobody"));
  }

  @Test
  void callerThatRunsATaskGetsItsContextBack() {
    ThreadPool pool = start(withUser(1, 0).rejectionPolicy(RejectionPolicy.callerRuns()));
    occupy(pool);
    pool.execute(() -> USER.set("changed by the task"));
    assertThat(USER.get()).isEqualTo("alice");
  }

  @Test
  void takenTaskKeepsItsContext() throws Exception {
    ThreadPool overflow = start(1, 1);
    ThreadPool pool =
        start(withUser(1, 0).rejectionPolicy(rejection -> overflow.execute(rejection.takeTask())));
    occupy(pool);
    assertThat(resultOf(pool.submit(USER::get))).isEqualTo("alice");
  }

  @Test
  void handlerSeesTheContextOfTheFailedTask() throws Exception {
    ThreadPool pool =
        start(withUser(1, 10).uncaughtExceptionHandler((thread, failure) -> ran.add(USER.get())));
    pool.execute(this::explode);
    USER.set("bob");
    pool.submit(this::explode);
    USER.set("carol");
    drain(pool);
    assertThat(ran).containsExactly("alice", "bob");
    assertThat(USER.get()).isEqualTo("carol");
  }

  @Test
  void decoratorWrapsOnTheSubmitterAndRunsInsideTheContext() throws Exception {
    UnaryOperator<Runnable> decorator =
        task -> {
          ran.add(Thread.currentThread());
          return () -> {
            ran.add(USER.get());
            task.run();
            ran.add("after");
          };
        };
    ThreadPool pool = start(withUser(1, 10).decorator(decorator));

    assertThat(resultOf(pool.submit(noting("task")))).isEqualTo("task");

    awaitIdle(pool);
    assertThat(ran).containsExactly(Thread.currentThread(), "alice", "task", "after");
  }

  @Test
  void checkedFailurePassesThroughADecoratorUnchanged() {
    IOException checked = new IOException();
    ThreadPool pool = start(builder().decorator(UnaryOperator.identity()));
    assertThat(
            failureOf(
                pool.submit(
                    () -> {
                      throw checked;
                    })))
        .isSameAs(checked);
  }

  @ParameterizedTest
  @ValueSource(strings = {"wrapping", "wrapper", "capturing", "entering"})
  void hookThatThrowsBeforeTheTaskFailsIt(String step) throws Exception {
    Runnable fail = this::explode;
    PoolBuilder builder = builder(1, 10);
    switch (step) {
      case "wrapping" ->
          builder.decorator(
              task -> {
                throw boom;
              });
      case "wrapper" -> builder.decorator(task -> fail);
      case "capturing" ->
          builder.context(
              () -> {
                throw boom;
              });
      default ->
          builder.context(
              () ->
                  () -> {
                    throw boom;
                  });
    }
    ThreadPool pool = start(builder);

    assertThat(failureOf(pool.submit(note(1)))).isSameAs(boom);
    assertThat(failureOf(pool.forKey("key").submitCompletable(noting(2)))).isSameAs(boom);
    pool.forKey("key").execute(note(3));

    drain(pool);
    assertThat(ran).isEmpty();
    assertThat(failures).contains(boom);
    assertThat(pool.stats().failedCount()).isEqualTo(3);
  }

  @Test
  void futureEndsThoughTheDecoratorSkipsItsTask() {
    ThreadPool pool = start(builder().decorator(task -> NOTHING));
    List<Future<Integer>> futures = List.of(pool.submit(() -> 1), pool.submitCompletable(() -> 1));
    eventually(() -> assertThat(futures).allMatch(Future::isDone));
  }

  @Test
  void failureToLeaveAContextIsNotSilent() throws Exception {
    ThreadPool pool = start(builder(1, 10).context(() -> () -> this::explode));
    pool.execute(note(1));
    pool.submit(note(2));
    drain(pool);
    assertThat(ran).containsExactly(1, 2);
    assertThat(failures).hasSizeGreaterThanOrEqualTo(2).containsOnly(boom);
  }

  @Test
  void waitAndRunTimesAreHeardApart() throws Exception {
    List<Long> waits = new CopyOnWriteArrayList<>();
    List<Long> runs = new CopyOnWriteArrayList<>();
    ThreadPool pool = start(builder(1, 10).onWaitTime(waits::add).onRunTime(runs::add));
    long start = System.nanoTime();
    occupy(pool);
    pool.submit(this::explode);
    long held = System.nanoTime();
    consistently(() -> assertThat(runs).isEmpty());
    held = System.nanoTime() - held;

    drain(pool);

    long total = System.nanoTime() - start;
    assertThat(waits).hasSize(2);
    assertThat(runs).hasSize(2);
    assertThat(runs.get(0)).isBetween(held, total);
    assertThat(waits.get(1)).isBetween(held, total);
    assertThat(waits.get(0)).isBetween(0L, total - held);
    assertThat(runs.get(1)).isBetween(0L, total - held);
  }

  @Test
  void delayOfATimerIsNotWaitTime() throws Exception {
    AtomicLong waited = new AtomicLong(-1);
    ScheduledThreadPool pool = track(builder(1, 10).onWaitTime(waited::set).buildScheduled());
    long due = System.nanoTime() + SHORT.toNanos();
    pool.schedule(NOTHING, SHORT.toNanos(), NANOSECONDS);
    drain(pool);
    assertThat(waited.get()).isBetween(0L, System.nanoTime() - due);
  }

  @Test
  void throwingTimeHooksAreReportedAndTheTaskSucceeds() throws Exception {
    ThreadPool pool =
        start(builder(1, 10).onWaitTime(nanos -> explode()).onRunTime(nanos -> explode()));
    assertThat(resultOf(pool.submit(() -> 1))).isEqualTo(1);
    drain(pool);
    assertThat(failures).containsExactly(boom, boom);
  }
}
