package dev.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** What is particular to virtual threads; {@link Variant#VIRTUAL} covers what stays the same. */
class VirtualThreadTest extends PoolFixture {
  private static boolean onVirtualThread() throws ReflectiveOperationException {
    return (Boolean) Thread.class.getMethod("isVirtual").invoke(Thread.currentThread());
  }

  @Test
  @EnabledForJreRange(max = JRE.JAVA_20)
  void olderJavaIsToldWhichVersionItNeeds() {
    assertThatIllegalArgumentException()
        .isThrownBy(builder().virtualThreads(true)::build)
        .withMessageContainingAll("virtual-threads", "Java 21");
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void threadsAreVirtualNamedAndInheritNothing() throws Exception {
    InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
    user.set("alice");
    ThreadPool pool = start(builder(1, 1).virtualThreads(true));

    assertThat(resultOf(pool.submit(VirtualThreadTest::onVirtualThread))).isTrue();
    assertThat(resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo(name + "-1");
    assertThat(resultOf(pool.submit(user::get))).isNull();
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void tenThousandTasksBlockAtOnceAndTheLimitsHold() throws Exception {
    ThreadPool pool = start(builder(10_000, 1).virtualThreads(true));
    Gate gate = gate();
    upTo(10_001).forEach(i -> pool.execute(gate));
    gate.awaitArrivals(10_000);

    assertRefused(() -> pool.execute(NOTHING));
    assertThat(pool.stats().activeCount()).isEqualTo(10_000);
    assertThat(pool.stats().queueSize()).isEqualTo(1);
    drain(pool);
    assertThat(pool.stats().completedCount()).isEqualTo(10_001);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void timersRunOnVirtualThreads() throws Exception {
    ScheduledThreadPool pool = track(builder(1, 1).virtualThreads(true).buildScheduled());
    assertThat(resultOf(pool.schedule(VirtualThreadTest::onVirtualThread, 1, MILLISECONDS)))
        .isTrue();
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void platformOnlySettingsAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(builder().virtualThreads(true).daemon(false).threadPriority(3)::build)
        .withMessageContainingAll("daemon", "thread-priority");
  }

  /** Keeps every carrier computing until it is closed. */
  private final class Hogs implements AutoCloseable {
    private volatile boolean over;

    Hogs(Runnable eachTurn) {
      int carriers = Runtime.getRuntime().availableProcessors();
      ThreadPool hogs = start(builder(carriers, 0).virtualThreads(true));
      AtomicInteger running = new AtomicInteger();
      for (int i = 0; i < carriers; i++) {
        hogs.execute(
            () -> {
              running.incrementAndGet();
              while (!over) {
                eachTurn.run();
              }
            });
      }
      eventually(() -> assertThat(running).hasValue(carriers));
    }

    @Override
    public void close() {
      over = true;
    }
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void idleWorkersWithoutACarrierStillCountAsRoom() throws Exception {
    ThreadPool pool = start(builder(16, 10).virtualThreads(true).prestart(true));
    awaitIdle(pool);
    Gate gate = gate();
    try (Hogs unused = new Hogs(Thread::onSpinWait)) {
      upTo(26).forEach(i -> pool.execute(gate));
      assertRefused(() -> pool.execute(gate));
    }
    drain(pool);
    assertThat(gate.arrivals()).isEqualTo(26);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  @SuppressWarnings("ThreadPriorityCheck")
  void callerThatSeldomGetsACarrierIsRefusedAfterFewTurns() throws Exception {
    Gate listener = gate();
    PoolListener slow =
        new PoolListener() {
          @Override
          public void afterExecute(Runnable task, Throwable failure) {
            listener.run();
          }
        };
    ThreadPool pool = start(builder(1, 0).listener(slow));
    pool.execute(NOTHING);
    listener.awaitArrival();
    ThreadPool callers = start(builder(1, 1).virtualThreads(true));
    Runnable longTurn =
        () -> {
          long start = System.nanoTime();
          while (System.nanoTime() - start < 20_000_000) {
            Thread.onSpinWait();
          }
          Thread.yield();
        };
    // Counted in rounds, the wait would take thousands of such turns, and outlast this test.
    try (Hogs unused = new Hogs(longTurn)) {
      assertThat(failureOf(callers.submit(() -> pool.execute(NOTHING))))
          .isInstanceOf(RejectedExecutionException.class);
    }
  }
}
