package dev.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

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
}
