package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** No failure is silent, and none is reported twice. */
class FailureReportTest extends PoolFixture {
  private final ThreadPool pool = start(1, -1);

  private void assertReportedAtTheEnd(Throwable... expected) throws InterruptedException {
    drain(pool);
    assertThat(failures).containsExactly(expected);
  }

  private static ThreadFactory threadsWith(Thread.UncaughtExceptionHandler handler) {
    return task -> {
      Thread thread = new Thread(task);
      thread.setUncaughtExceptionHandler(handler);
      return thread;
    };
  }

  private void failOnce(PoolBuilder builder) throws InterruptedException {
    ThreadPool failing = start(builder);
    failing.execute(this::explode);
    drain(failing);
  }

  @ParameterizedTest
  @EnumSource
  void executeIsReportedAtOnceAndUnreadFuturesAtTheEnd(Variant variant) throws Exception {
    ThreadPool mixed = start(variant.configure(builder(1, 10)));
    Future<String> submitted = variant.submit(mixed, this::explode);
    Future<String> completable = variant.submitCompletable(mixed, this::explode);
    variant.executor(mixed).execute(this::explode);
    awaitIdle(mixed);
    assertThat(failures).containsExactly(boom);
    assertThat(mixed.stats().failedCount()).isEqualTo(3);

    drain(mixed);

    assertThat(failures).containsExactly(boom, boom, boom);
    assertThat(List.of(submitted, completable)).allMatch(Future::isDone);
  }

  @Test
  void handlerRunsOnTheWorkerAndIsToldWhichItIs() throws Exception {
    failOnce(
        builder()
            .uncaughtExceptionHandler(
                (thread, failure) ->
                    ran.addAll(List.of(thread.getName(), Thread.currentThread().getName()))));
    assertThat(ran).containsExactly(name + "-1", name + "-1");
  }

  @Test
  void configuredHandlerComesBeforeTheThreadsOwn() throws Exception {
    failOnce(builder().threadFactory(threadsWith((thread, failure) -> ran.add(failure))));
    assertThat(failures).containsExactly(boom);
    assertThat(ran).isEmpty();
  }

  @Test
  void threadsOwnHandlerComesBeforeTheDefaultOneAndThatBeforeTheLog() throws Exception {
    Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
    try {
      Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> ran.add("default"));
      failOnce(
          ThreadPool.builder(name).threadFactory(threadsWith((thread, failure) -> ran.add("own"))));
      failOnce(ThreadPool.builder(name));
      assertThat(ran).containsExactly("own", "default");
      assertThat(log.records()).isEmpty();

      Thread.setDefaultUncaughtExceptionHandler(null);
      failOnce(ThreadPool.builder(name));
      assertThat(log.records())
          .singleElement()
          .extracting(LogRecord::getLevel, LogRecord::getThrown)
          .containsExactly(Level.SEVERE, boom);
    } finally {
      Thread.setDefaultUncaughtExceptionHandler(before);
    }
  }

  @Test
  void unreadFailureReachesTheHandlerOfTheThreadThatRanIt() throws Exception {
    ThreadPool own =
        start(
            ThreadPool.builder(name)
                .threadFactory(threadsWith((thread, failure) -> ran.add(failure))));
    own.submit(this::explode);
    drain(own);
    assertThat(ran).containsExactly(boom);
  }

  @Test
  void throwingHandlerIsLoggedAndThePoolGoesOn() throws Exception {
    ThreadPool careless =
        start(
            builder(1, 10)
                .uncaughtExceptionHandler(
                    (thread, failure) -> {
                      throw new IllegalStateException("handler");
                    }));
    careless.execute(this::explode);
    careless.submit(this::explode);

    assertThat(resultOf(careless.submit(Thread::currentThread)).getName()).isEqualTo(name + "-1");
    drain(careless);
    assertThat(log.warnings()).hasSizeGreaterThanOrEqualTo(2);
  }

  @Test
  void unreadFailureIsReportedOnceItsFutureIsCollected() throws Exception {
    pool.submit(this::explode);
    pool.submitCompletable(this::explode);

    afterCollection(() -> assertThat(failures).hasSize(2));

    assertReportedAtTheEnd(boom, boom);
  }

  static Stream<Arguments> readers() {
    return Stream.of(
        reader("get", future -> assertThatThrownBy(future::get)),
        reader("timed get", PoolFixture::failureOf),
        reader("join", future -> assertThatThrownBy(future::join)),
        reader("getNow", future -> eventually(() -> assertThatThrownBy(() -> future.getNow("")))),
        reader("copy", CompletableFuture::copy),
        reader("minimalCompletionStage", CompletableFuture::minimalCompletionStage),
        reader("exceptionally", future -> future.exceptionally(failure -> "")),
        reader("handle", future -> future.handle((result, failure) -> "")),
        reader("whenComplete", future -> future.whenComplete((result, failure) -> {})),
        reader("thenApply", future -> future.thenApply(result -> result)),
        reader("thenRunAsync", future -> future.thenRunAsync(NOTHING, Runnable::run)));
  }

  private static Arguments reader(String name, Consumer<CompletableFuture<String>> read) {
    return argumentSet(name, read);
  }

  @ParameterizedTest
  @MethodSource("readers")
  void failureThatIsReadIsCountedButNotReported(Consumer<CompletableFuture<String>> read)
      throws Exception {
    CompletableFuture<String> readLate = pool.submitCompletable(this::explode);
    awaitIdle(pool);
    read.accept(readLate);
    read.accept(pool.submitCompletable(this::explode));

    assertReportedAtTheEnd();
    assertThat(pool.stats().failedCount()).isEqualTo(2);
  }

  @Test
  void waiterThatIsReleasedAsThePoolEndsCountsAsAReader() throws Exception {
    occupy(pool);
    Caller<String> getter = blockedIn(pool.submit(this::explode)::get);
    Caller<String> joiner = blockedIn(pool.submitCompletable(this::explode)::join);
    pool.shutdown();

    assertReportedAtTheEnd();
    assertThat(getter.failure()).hasCause(boom);
    assertThat(joiner.failure()).hasCause(boom);
  }

  @Test
  void failuresOfABatchCountAsRead() throws Exception {
    pool.invokeAll(List.of(this::explode));
    pool.invokeAny(List.of(this::explode, () -> "fine"));
    assertReportedAtTheEnd();
    assertThat(pool.stats().failedCount()).isEqualTo(2);
  }

  @Test
  void getThatTimedOutHasNotReadTheFailure() throws Exception {
    occupy(pool);
    for (Future<String> future :
        List.of(pool.submit(this::explode), pool.submitCompletable(this::explode))) {
      assertThatThrownBy(() -> future.get(1, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }
    assertReportedAtTheEnd(boom, boom);
  }

  @Test
  void oldestUnreadFailuresAreReportedEarlySoThatMemoryIsBounded() throws Exception {
    Future<String> oldest = pool.submit(this::explode);
    RuntimeException later = new RuntimeException("later");
    Callable<String> failLater =
        () -> {
          throw later;
        };
    List<? extends Future<String>> held =
        upTo(16_384).stream().map(i -> pool.submit(failLater)).toList();
    awaitIdle(pool);
    eventually(() -> assertThat(failures).containsExactly(boom));

    drain(pool);

    assertThat(failures).hasSize(held.size() + 1);
    assertThat(failureOf(oldest)).isSameAs(boom);
    assertThat(held).allMatch(Future::isDone);
  }

  @Test
  void frameworkCanReportAFailureThatItCaught() throws Exception {
    resultOf(pool.submit(() -> FrameworkAccess.reportFailure(pool, boom)));
    assertThat(failures).containsExactly(boom);
    assertThat(pool.stats().failedCount()).isEqualTo(1);
  }

  @Test
  void settingATimeoutOnAFutureDoesNotReadIt() throws Exception {
    occupy(pool);
    pool.submitCompletable(this::explode).orTimeout(1, HOURS);
    pool.submitCompletable(this::explode).completeOnTimeout("late", 1, HOURS);
    assertReportedAtTheEnd(boom, boom);
  }
}
