package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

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
  void crowdEndsWithItsTasksAndTheNextIsAsWide() throws Exception {
    ThreadPool pool = start(builder(1_000, 1).virtualThreads(true).prestart(true));
    assertThat(pool.stats().poolSize()).isEqualTo(64);

    for (int crowd = 0; crowd < 2; crowd++) {
      Gate gate = gate();
      upTo(1_000).forEach(i -> pool.execute(gate));
      gate.awaitArrivals(1_000);
      gate.open();
      awaitIdle(pool);
      eventually(() -> assertThat(pool.stats().poolSize()).isLessThanOrEqualTo(64));
    }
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
  void schedulerStartsACrowdOnlyOnceItsTimersAreDue() throws Exception {
    ScheduledThreadPool pool = track(builder(200, 1_000).virtualThreads(true).buildScheduled());
    upTo(500).forEach(i -> pool.schedule(NOTHING, 1, HOURS).cancel(false));
    assertThat(pool.stats().largestPoolSize()).isEqualTo(64);

    Gate gate = gate();
    upTo(200).forEach(i -> assertThat(pool.schedule(gate, 1, MILLISECONDS).isDone()).isFalse());
    gate.awaitArrivals(200);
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

    Hogs() {
      int carriers = Runtime.getRuntime().availableProcessors();
      ThreadPool hogs = start(builder(carriers, 0).virtualThreads(true));
      AtomicInteger running = new AtomicInteger();
      for (int i = 0; i < carriers; i++) {
        hogs.execute(
            () -> {
              running.incrementAndGet();
              while (!over) {
                Thread.onSpinWait();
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
    try (Hogs unused = new Hogs()) {
      upTo(26).forEach(i -> pool.execute(gate));
      assertRefused(() -> pool.execute(gate));
    }
    drain(pool);
    assertThat(gate.arrivals()).isEqualTo(26);
  }
}
