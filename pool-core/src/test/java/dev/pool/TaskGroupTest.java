package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What a task group adds to the mechanism that it shares with {@code map}. */
class TaskGroupTest extends FanOutFixture {
  private final ThreadPool pool = start(2, 5_000);

  @Test
  void resultsCanBeReadAfterEachJoinAndAfterTheClose() {
    Supplier<String> second;
    try (TaskGroup group = pool.group()) {
      Supplier<Integer> first = group.fork(() -> 1);
      Supplier<?> nothing = group.fork(note("runnable"));
      assertThatIllegalStateException().isThrownBy(first::get).withMessageContaining("join()");
      group.join();
      assertThat(nothing.get()).isNull();

      second = group.fork(() -> first.get() + " and 2");
      assertThatIllegalStateException().isThrownBy(second::get);
      group.join();
    }
    assertThat(second.get()).isEqualTo("1 and 2");
    assertThat(ran).containsExactly("runnable");
  }

  @Test
  void failureCancelsTheOthersBeforeTheJoinAndIsToldOnce() throws Exception {
    Gate slow = gate();
    try (TaskGroup group = pool.group()) {
      Supplier<String> cancelled = group.fork(slow::pass);
      slow.awaitArrival();
      Supplier<String> failed = group.fork(this::explode);
      slow.awaitInterrupt();
      Supplier<Integer> late = group.fork(noting(1));

      assertThat(causeOf(catchThrowable(group::join))).isSameAs(boom);

      assertThatThrownBy(group::join).hasCauseReference(boom);
      assertThatIllegalStateException().isThrownBy(cancelled::get);
      assertThatIllegalStateException().isThrownBy(failed::get);
      assertThatIllegalStateException().isThrownBy(late::get).withMessageContaining("failed");
    }
    drain(pool);
    assertThat(ran).isEmpty();
    assertThat(failures).isEmpty();
  }

  @Test
  void closeTellsOfAFailureThatNoJoinHas() {
    Gate witness = gate();
    TaskGroup group = pool.group();
    group.fork(witness);
    witness.awaitArrival();
    group.fork(this::explode);
    witness.awaitInterrupt();

    assertThat(causeOf(catchThrowable(group::close))).isSameAs(boom);

    group.close();
    assertThat(failures).isEmpty();
  }

  @Test
  void closeCancelsWhatIsLeftAndWaitsForItThoughInterrupted() throws Exception {
    Gate stubborn = stubbornGate();
    Caller<String> caller =
        inBackground(
            () -> {
              try (TaskGroup group = pool.group()) {
                group.fork(stubborn);
                group.fork(failingAfter(stubborn));
                group.fork(note("never"));
                stubborn.awaitArrivals(2);
                return "left early";
              }
            });
    stubborn.awaitInterrupt();

    caller.interrupt();

    consistently(() -> assertThat(caller.hasReturned()).isFalse());
    stubborn.open();
    assertThat(caller.result()).isEqualTo("left early");
    assertThat(caller.endedInterrupted()).isTrue();
    assertThat(ran).isEmpty();
  }

  @Test
  void forkWaitsAtTheLimit() throws Exception {
    Gate gate = gate();
    Caller<Integer> caller =
        blockedIn(
            () -> {
              try (TaskGroup group = pool.group(1)) {
                group.fork(gate);
                Supplier<Integer> second = group.fork(noting(2));
                group.join();
                return second.get();
              }
            });
    consistently(() -> assertThat(ran).isEmpty());

    gate.open();

    assertThat(caller.result()).isEqualTo(2);
  }

  @Test
  void groupWithoutALimitHasNoReadAhead() {
    CountDownLatch allForked = new CountDownLatch(1);
    try (TaskGroup group = pool.group()) {
      for (int task = 0; task < 3_000; task++) {
        group.fork(
            () -> {
              allForked.await();
              return ran.add(1);
            });
      }
      allForked.countDown();
      group.join();
    }
    assertThat(ran).hasSize(3_000);
  }

  @Test
  void refusedForkCancelsTheOthersAndFailsTheJoin() {
    Gate gate = gate();
    try (TaskGroup group = pool.group()) {
      group.fork(gate);
      gate.awaitArrival();
      pool.shutdown();

      assertRefused(() -> group.fork(NOTHING));

      assertThat(gate.wasInterrupted()).isTrue();
      assertRefused(group::join);
    }
  }

  @Test
  void groupServesOnlyItsThreadAndOnlyUntilItIsClosed() {
    TaskGroup group = pool.group();
    assertThat(inBackground(() -> group.fork(NOTHING)).failure())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(Thread.currentThread().getName());
    assertThat(failureOf(pool.submit(group::join))).isInstanceOf(IllegalStateException.class);
    assertThat(failureOf(pool.submit(group::close))).isInstanceOf(IllegalStateException.class);

    group.close();

    assertThatIllegalStateException().isThrownBy(() -> group.fork(NOTHING));
    assertThatIllegalStateException().isThrownBy(group::join).withMessageContaining("closed");
  }

  @Test
  void groupKeepsNoResultThatTheUserHasLetGoOf() {
    try (TaskGroup group = pool.group()) {
      Supplier<Object> result = group.fork(Object::new);
      group.join();
      WeakReference<Object> weak = new WeakReference<>(result.get());
      result = null;
      awaitCollected(weak);
    }
  }

  @Test
  void groupsNest() {
    assertThat(fibonacci(12)).isEqualTo(144);
  }

  private int fibonacci(int n) {
    if (n < 2) {
      return n;
    }
    try (TaskGroup group = pool.group()) {
      Supplier<Integer> one = group.fork(() -> fibonacci(n - 1));
      Supplier<Integer> two = group.fork(() -> fibonacci(n - 2));
      group.join();
      return one.get() + two.get();
    }
  }
}
