package dev.pool;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pool.InvalidSettingsException.Problem;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Defaults, and the settings that are refused. */
class BuilderTest extends PoolFixture {
  @Test
  void defaultsAreAsDocumented() {
    assertThat(start(builder()).settings())
        .isEqualTo(
            new PoolSettings(
                8,
                8,
                10_000,
                -1,
                Growth.QUEUE_FIRST,
                Duration.ofSeconds(60),
                false,
                false,
                RejectionPolicy.abort(),
                Duration.ofSeconds(30),
                name + "-",
                false,
                Thread.NORM_PRIORITY,
                false,
                QueueOrder.FIFO,
                null,
                null,
                Duration.ofSeconds(60)));
    assertThat(FrameworkAccess.check(builder(), true).queueCapacity()).isEqualTo(2_000_000);
  }

  @Test
  void sizeThatIsNotSetFollowsTheOther() {
    assertThat(FrameworkAccess.check(builder().coreSize(20), false).maxSize()).isEqualTo(20);
    assertThat(FrameworkAccess.check(builder().coreSize(0), false).maxSize()).isEqualTo(1);
    assertThat(FrameworkAccess.check(builder().maxSize(3), false).coreSize()).isEqualTo(3);
  }

  @Test
  void blockTimeoutIsTheLastOneGiven() {
    RejectionPolicy block = RejectionPolicy.block(SHORT);
    assertThat(
            FrameworkAccess.check(builder().rejectionPolicy(block).blockTimeout(LONG), false)
                .blockTimeout())
        .isEqualTo(LONG);
    assertThat(
            FrameworkAccess.check(builder().blockTimeout(LONG).rejectionPolicy(block), false)
                .blockTimeout())
        .isEqualTo(SHORT);
  }

  @Test
  void builtInPoliciesPrintTheirSettingName() {
    assertThat(policies().map(Object::toString))
        .containsExactly("abort", "caller-runs", "discard", "discard-oldest", "block");
  }

  static Stream<Arguments> mistakes() {
    Duration negative = Duration.ofSeconds(-1);
    return Stream.of(
        mistake("core-size", "-1", b -> b.coreSize(-1)),
        mistake("max-size", "0", b -> b.maxSize(0)),
        mistake("max-size", "-3", b -> b.maxSize(-3)),
        mistake("max-size", "below core-size 5", b -> b.coreSize(5).maxSize(4)),
        mistake("max-size", "never start", b -> b.coreSize(2).maxSize(4).queueCapacity(-1)),
        mistake("queue-capacity", "-2", b -> b.queueCapacity(-2)),
        mistake("keep-alive", "-1S", b -> b.keepAlive(negative)),
        mistake(
            "keep-alive",
            "allow-core-thread-timeout",
            b -> b.keepAlive(Duration.ZERO).allowCoreThreadTimeout(true)),
        mistake("block-timeout", "-1S", b -> b.rejectionPolicy(RejectionPolicy.block(negative))),
        mistake("block-timeout", "abort", b -> b.blockTimeout(LONG)),
        mistake("queue-timeout", "0S", b -> b.queueTimeout(Duration.ZERO)),
        mistake("run-timeout", "-1S", b -> b.runTimeout(negative)),
        mistake("stall-after", "0S", b -> b.stallAfter(Duration.ZERO)),
        mistake(
            "rejection-policy",
            "queue-capacity 0",
            b -> b.queueCapacity(0).rejectionPolicy(RejectionPolicy.discardOldest())),
        mistake(
            "rejection-policy",
            "discard-oldest",
            b ->
                b.queue(new SynchronousQueue<>()).rejectionPolicy(RejectionPolicy.discardOldest())),
        mistake("thread-priority", "11", b -> b.threadPriority(11)),
        mistake(
            "thread-name-prefix",
            "thread-factory",
            b -> b.threadFactory(Thread::new).threadNamePrefix("x")),
        mistake("daemon", "thread-factory", b -> b.threadFactory(Thread::new).daemon(true)),
        mistake(
            "virtual-threads",
            "thread-factory",
            b -> b.threadFactory(Thread::new).virtualThreads(true)),
        besideOwnQueue("queue-capacity", b -> b.queueCapacity(5)),
        besideOwnQueue("queue-order", b -> b.queueOrder(QueueOrder.PRIORITY)),
        besideOwnQueue("queue-timeout", b -> b.queueTimeout(LONG)),
        besideOwnQueue("run-timeout", b -> b.runTimeout(LONG)),
        besideOwnQueue("decorator", b -> b.decorator(task -> task)),
        besideOwnQueue("on-run-time", b -> b.onRunTime(nanos -> {})));
  }

  private static Arguments mistake(
      String setting, String detail, UnaryOperator<PoolBuilder> change) {
    return arguments(setting, detail, change);
  }

  private static Arguments besideOwnQueue(String setting, UnaryOperator<PoolBuilder> change) {
    return mistake(
        setting, "queue of your own", b -> change.apply(b).queue(new LinkedBlockingQueue<>()));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("mistakes")
  void mistakeIsNamedWithItsValue(
      String setting, String detail, UnaryOperator<PoolBuilder> change) {
    assertThat(refusedSettings(change.apply(builder())::build)).containsExactly(setting);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FrameworkAccess.check(change.apply(builder()), false))
        .withMessageContainingAll(name, setting, detail);
  }

  private static List<String> refusedSettings(ThrowingCallable build) {
    Throwable thrown = catchThrowable(build);
    assertThat(thrown).isInstanceOf(InvalidSettingsException.class);
    return ((InvalidSettingsException) thrown).problems().stream().map(Problem::setting).toList();
  }

  @Test
  void allMistakesComeInOneGo() {
    assertThat(
            refusedSettings(
                ThreadPool.builder(" ").coreSize(-1).queueCapacity(-5).threadPriority(0)::build))
        .containsExactlyInAnyOrder("name", "core-size", "queue-capacity", "thread-priority");
  }

  @Test
  void schedulerRefusesWhatCouldLoseATimer() {
    for (RejectionPolicy policy :
        List.of(
            RejectionPolicy.callerRuns(),
            RejectionPolicy.discard(),
            RejectionPolicy.discardOldest())) {
      assertThat(refusedSettings(builder().rejectionPolicy(policy)::buildScheduled))
          .containsExactly("rejection-policy");
    }
    assertThat(refusedSettings(builder().queueCapacity(0)::buildScheduled))
        .containsExactly("queue-capacity");
    assertThat(refusedSettings(builder().queue(new LinkedBlockingQueue<>())::buildScheduled))
        .containsExactly("queue");
  }

  @Test
  void presetsAndConstructorsRefuseBadSizes() {
    assertThat(refusedSettings(() -> Pools.fixed(name, 0))).containsExactly("max-size");
    assertThat(refusedSettings(() -> Pools.scheduled(name, -1))).containsExactly("core-size");
    assertThat(refusedSettings(() -> new ThreadPool(2, 1, -1, SECONDS, new SynchronousQueue<>())))
        .containsExactly("max-size", "keep-alive");
  }

  @Test
  void nullsAreRefused() {
    BlockingQueue<Runnable> queue = new SynchronousQueue<>();
    assertThat(
            List.<ThrowingCallable>of(
                () -> ThreadPool.builder(null),
                () -> builder().growth(null),
                () -> builder().keepAlive(null),
                () -> builder().rejectionPolicy(null),
                () -> builder().threadFactory(null),
                () -> builder().threadNamePrefix(null),
                () -> builder().uncaughtExceptionHandler(null),
                () -> builder().listener(null),
                () -> RejectionPolicy.block(null),
                () -> new ThreadPool(1, 1, 1, null, queue),
                () -> new ThreadPool(1, 1, 1, SECONDS, null),
                () -> new ThreadPool(1, 1, 1, SECONDS, queue, null, RejectionPolicy.abort()),
                () -> new ThreadPool(1, 1, 1, SECONDS, queue, Thread::new, null)))
        .allSatisfy(call -> assertThatNullPointerException().isThrownBy(call));
  }

  @Test
  void laterChangesToABuilderDoNotReachItsPools() {
    PoolBuilder builder = builder(1, 5);
    ThreadPool first = start(builder);
    ThreadPool second = start(builder.coreSize(2));

    first.reconfigure(settings -> settings.queueCapacity(6));

    assertThat(first.settings().coreSize()).isEqualTo(1);
    assertThat(second.settings().coreSize()).isEqualTo(2);
    assertThat(FrameworkAccess.check(builder, false).queueCapacity()).isEqualTo(5);
  }
}
