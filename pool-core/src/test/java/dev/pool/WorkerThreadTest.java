package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** How worker threads are made and when they end. */
class WorkerThreadTest extends PoolFixture {
  private Thread workerOf(PoolBuilder builder) throws Exception {
    return resultOf(start(builder).submit(Thread::currentThread));
  }

  @Test
  void threadsAreNamedAfterThePoolAndCountFromOne() {
    ThreadPool pool = start(3, 1);
    assertThat(upTo(3))
        .map(i -> occupy(pool).awaitArrival().getName())
        .containsExactly(name + "-1", name + "-2", name + "-3");
  }

  @Test
  void prefixDaemonAndPriorityApply() throws Exception {
    assertThat(workerOf(builder().threadNamePrefix("100%d-").daemon(true).threadPriority(3)))
        .extracting(Thread::getName, Thread::isDaemon, Thread::getPriority)
        .containsExactly("100%d-1", true, 3);
  }

  @Test
  void factoryMakesTheThreads() throws Exception {
    assertThat(workerOf(builder().threadFactory(task -> new Thread(task, "mine"))).getName())
        .isEqualTo("mine");
  }

  @Test
  void workerInheritsNothingFromTheCallerThatStartedIt() throws Exception {
    InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
    ClassLoader callersLoader = new ClassLoader() {};
    ThreadPool pool = start(1, 1);
    Gate gate = gate();
    Runnable firstCaller =
        () -> {
          user.set("alice");
          Thread.currentThread().setContextClassLoader(callersLoader);
          pool.execute(gate);
        };
    ThreadGroup callersGroup = new ThreadGroup("callers");
    callersGroup.setMaxPriority(Thread.MIN_PRIORITY);
    Thread caller = new Thread(callersGroup, firstCaller);
    caller.setDaemon(true);
    caller.start();

    Thread worker = gate.awaitArrival();
    gate.open();

    assertThat(resultOf(pool.submit(user::get))).isNull();
    assertThat(worker.getContextClassLoader())
        .isSameAs(Thread.currentThread().getContextClassLoader());
    assertThat(worker.isDaemon()).isFalse();
    assertThat(worker.getPriority()).isEqualTo(Thread.NORM_PRIORITY);
    assertThat(worker.getThreadGroup()).isNotSameAs(callersGroup);
  }

  @Test
  void prestartStartsOnlyTheCoreThreads() {
    assertThat(start(builder(3, 1).maxSize(5).prestart(true)).stats().poolSize()).isEqualTo(3);
  }

  @Test
  void extraThreadsRetireAndCoreThreadsStay() {
    ThreadPool pool = start(builder(2, 0).maxSize(8).keepAlive(Duration.ofMillis(1)));
    occupy(pool, 8).open();
    awaitPoolSize(pool, 2);
    consistently(() -> assertThat(pool.stats().poolSize()).isEqualTo(2));
  }

  @Test
  void threadDoesNotRetireBeforeItsKeepAlive() {
    ThreadPool pool = start(builder(0, 0).keepAlive(SHORT));
    Gate busy = occupy(pool);
    long start = System.nanoTime();
    busy.open();
    awaitPoolSize(pool, 0);
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SHORT.toNanos());
  }

  @Test
  void coreThreadsRetireIfAllowedAndComeBack() throws Exception {
    ThreadPool pool = start(builder(2, 1).allowCoreThreadTimeout(true).keepAlive(SHORT));
    occupy(pool, 2).open();
    awaitPoolSize(pool, 0);
    assertThat(resultOf(pool.submit(() -> 1))).isEqualTo(1);
  }

  @Test
  void surplusThreadsRetireUnderATrickleOfWork() throws Exception {
    ThreadPool pool = start(builder(1, 0).maxSize(6).keepAlive(SHORT.multipliedBy(3)));
    occupy(pool, 6).open();
    awaitIdle(pool);
    eventually(
        () -> {
          resultOf(pool.submit(NOTHING));
          assertThat(pool.stats().poolSize()).isEqualTo(1);
        });
  }

  @Test
  void failingTaskCostsNoThread() throws Exception {
    ThreadPool pool = start(1, 10);
    pool.execute(this::explode);
    pool.execute(
        () -> {
          throw new StackOverflowError();
        });
    assertThat(resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo(name + "-1");
    assertThat(failures).hasSize(2);
  }

  @Test
  @SuppressWarnings("ThreadPriorityCheck")
  void nextTaskFindsTheThreadAsThePoolMadeIt() throws Exception {
    ThreadPool pool = start(1, 10);
    Callable<List<Object>> traits =
        () -> {
          Thread self = Thread.currentThread();
          return List.of(self.getContextClassLoader(), self.getName(), self.getPriority());
        };
    List<Object> before = resultOf(pool.submit(traits));
    pool.execute(
        () -> {
          Thread.currentThread().setContextClassLoader(new ClassLoader() {});
          Thread.currentThread().setName("renamed");
          Thread.currentThread().setPriority(Thread.MIN_PRIORITY);
        });
    assertThat(resultOf(pool.submit(traits))).isEqualTo(before);
  }

  @Test
  @SuppressWarnings("removal")
  void poolOutlivesTheDaemonGroupThatBuiltIt() throws Exception {
    ThreadGroup group = new ThreadGroup("start-up");
    group.setDaemon(true);
    FutureTask<ThreadPool> built = new FutureTask<>(() -> start(1, 10));
    Thread builder = new Thread(group, built);
    builder.start();
    builder.join();
    assertThat(resultOf(built.get().submit(() -> 1))).isEqualTo(1);
  }
}
