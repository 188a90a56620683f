package dev.pool;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Only a call that gets a failure, or passes it to a stage, keeps it from the handler. */
class FailureReadingTest extends PoolFixture {
  private final ThreadPool pool = start(1, -1);

  private CompletableFuture<String> failed() throws InterruptedException {
    CompletableFuture<String> future = pool.submitCompletable(this::explode);
    awaitIdle(pool);
    return future;
  }

  private CompletableFuture<String> aboutToFail() {
    occupy(pool);
    return pool.submitCompletable(this::explode);
  }

  private void assertReports(int count) throws InterruptedException {
    drain(pool);
    assertThat(failures).hasSize(count).allMatch(boom::equals);
  }

  static Stream<Arguments> looks() {
    return Stream.of(
        look("toCompletableFuture", CompletableFuture::toCompletableFuture),
        look(
            "toCompletableFuture as a stage's function",
            future -> completedFuture(future).thenApply(CompletionStage::toCompletableFuture)),
        look("isDone", CompletableFuture::isDone),
        look("isCancelled", CompletableFuture::isCancelled),
        look("isCompletedExceptionally", CompletableFuture::isCompletedExceptionally),
        look("getNumberOfDependents", CompletableFuture::getNumberOfDependents),
        look("toString", CompletableFuture::toString),
        look("completeAsync that comes late", future -> future.completeAsync(() -> "", task -> {})),
        look("the loser of either", future -> completedFuture("").applyToEither(future, s -> s)));
  }

  private static Arguments look(String name, Function<CompletableFuture<String>, ?> call) {
    Consumer<CompletableFuture<String>> look = future -> assertThat(call.apply(future)).isNotNull();
    return argumentSet(name, look);
  }

  @ParameterizedTest
  @MethodSource("looks")
  void lookingIsNotReading(Consumer<CompletableFuture<String>> look) throws Exception {
    look.accept(failed());
    look.accept(aboutToFail());
    assertReports(2);
  }

  @Test
  void makingAnUnrelatedFutureIsNotReading() throws Exception {
    assertThat(failed().newIncompleteFuture()).isNotDone();
    assertReports(1);
  }

  static Stream<Arguments> foreignStages() {
    CompletableFuture<String> done = completedFuture("");
    return Stream.of(
        stage("thenCompose", future -> done.thenCompose(unused -> future)),
        stage("thenComposeAsync", future -> done.thenComposeAsync(s -> future, Runnable::run)),
        stage(
            "exceptionallyCompose",
            future ->
                CompletableFuture.<String>failedFuture(new ArithmeticException())
                    .exceptionallyCompose(unused -> future)),
        stage("thenCombine", future -> done.thenCombine(future, String::concat)),
        stage("runAfterBoth", future -> done.runAfterBoth(future, NOTHING)),
        stage("either", future -> new CompletableFuture<String>().applyToEither(future, s -> s)));
  }

  private static Arguments stage(String name, Function<CompletableFuture<String>, Future<?>> make) {
    return argumentSet(name, make);
  }

  @ParameterizedTest
  @MethodSource("foreignStages")
  void failureThatReachesAStageMadeElsewhereIsRead(
      Function<CompletableFuture<String>, Future<?>> stage) throws Exception {
    List<Future<?>> stages = List.of(stage.apply(failed()), stage.apply(aboutToFail()));
    assertReports(0);
    assertThat(stages).allSatisfy(future -> assertThat(failureOf(future)).isSameAs(boom));
  }

  @Test
  void failureThatAllOfWaitsForIsRead() throws Exception {
    Future<?> all = CompletableFuture.allOf(aboutToFail(), completedFuture(""));
    assertReports(0);
    assertThat(failureOf(all)).isSameAs(boom);
  }

  @Test
  void failureIsReadByAnAllOfThatComesAsTheTaskEnds() throws Exception {
    CompletableFuture<CompletableFuture<Void>> all = new CompletableFuture<>();
    failAndMeanwhile(future -> all.complete(CompletableFuture.allOf(future)));
    assertReports(0);
    assertThat(all.join()).isCompletedExceptionally();
  }

  @Test
  void failureThatLosesToACompletionFromOutsideIsReportedOnce() throws Exception {
    failAndMeanwhile(future -> future.thenAccept(ran::add).isDone(), f -> f.complete("outside"));
    drain(pool);
    assertThat(ran).containsExactly("outside");
    assertThat(failures).hasSize(1);
  }

  /** Makes the calls after the task has failed and before its future has, by way of toString. */
  @SafeVarargs
  @SuppressWarnings("OverrideThrowableToString")
  private void failAndMeanwhile(Function<CompletableFuture<String>, Boolean>... calls) {
    CompletableFuture<CompletableFuture<String>> own = new CompletableFuture<>();
    own.complete(
        pool.submitCompletable(
            () -> {
              throw new IllegalStateException() {
                @Override
                public String toString() {
                  return Stream.of(calls).map(call -> call.apply(own.join())).toList().toString();
                }
              };
            }));
  }

  @Test
  void failureThatWasOverwrittenIsNotReadWithItsReplacement() throws Exception {
    CompletableFuture<String> future = failed();
    future.obtrudeException(new ArithmeticException());
    assertThat(failureOf(future)).isInstanceOf(ArithmeticException.class);
    assertReports(1);
  }

  @Test
  @EnabledForJreRange(minVersion = 19)
  void stateAndResultNowOnlyLook() throws Exception {
    for (Future<String> future : List.of(pool.submit(this::explode), failed())) {
      assertThat(Future.class.getMethod("state").invoke(future)).hasToString("FAILED");
      assertThatThrownBy(() -> Future.class.getMethod("resultNow").invoke(future))
          .hasCauseInstanceOf(IllegalStateException.class);
    }
    assertReports(2);
  }

  @Test
  @EnabledForJreRange(minVersion = 19)
  void exceptionNowReads() throws Exception {
    for (Future<String> future : List.of(pool.submit(this::explode), failed())) {
      assertThat(Future.class.getMethod("exceptionNow").invoke(future)).isSameAs(boom);
    }
    assertReports(0);
  }
}
