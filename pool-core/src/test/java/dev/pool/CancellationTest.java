package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A cancel frees what the task held, and its interrupt reaches that task and no other. */
class CancellationTest extends PoolFixture {
  static Stream<Arguments> completions() {
    return Stream.of(
        completion("cancel(false)", future -> future.cancel(false)),
        completion("complete", future -> future.complete("outside")),
        completion(
            "completeExceptionally", future -> future.completeExceptionally(new IOException())),
        completion("orTimeout", future -> future.orTimeout(1, MILLISECONDS)),
        completion(
            "completeOnTimeout", future -> future.completeOnTimeout("outside", 1, MILLISECONDS)),
        completion("completeAsync", future -> future.completeAsync(() -> "outside", Runnable::run)),
        completion("obtrudeValue", future -> future.obtrudeValue("outside")));
  }

  private static Arguments completion(String name, Consumer<CompletableFuture<String>> complete) {
    return argumentSet(name, complete);
  }

  @ParameterizedTest
  @EnumSource
  void cancelledTaskFreesItsQueueSlotAtOnce(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 2)));
    occupy(variant.executor(pool));
    variant.submit(pool, noting("first"));

    for (int i = 0; i < 1_500; i++) {
      assertThat(variant.submit(pool, noting(i)).cancel(i % 2 == 0)).isTrue();
      assertThat(variant.submitCompletable(pool, noting(i)).cancel(i % 2 == 0)).isTrue();
    }

    variant.submit(pool, noting("last"));
    assertRefused(() -> variant.submit(pool, noting("too many")));
    drain(pool);
    assertThat(ran).containsExactly("first", "last");
    assertThat(pool.stats().droppedCount(DropReason.CANCELLED)).isEqualTo(3_000);
    assertThat(pool.stats().completedCount()).isEqualTo(3);
  }

  @Test
  void poolHoldsNeitherCancelledNorFinishedTasks() throws Exception {
    List<Reference<Object>> references = new ArrayList<>();
    for (Variant variant : List.of(Variant.PLAIN, Variant.PRIORITY, Variant.ALL_BUT_VIRTUAL)) {
      ThreadPool busy = start(variant.configure(builder(1, 5)));
      occupy(busy);
      variant.submit(busy, noting("ahead"));
      watched(variant.submit(busy, watched(noting(1), references)), references).cancel(false);

      ThreadPool idle = start(variant.configure(builder(1, 5)));
      variant.executor(idle).execute(watched(note("first task of a thread"), references));
      resultOf(watched(variant.submit(idle, watched(noting(2), references)), references));
    }
    afterCollection(() -> assertThat(references).allMatch(reference -> reference.refersTo(null)));
  }

  private static <T> T watched(T object, List<Reference<Object>> references) {
    references.add(new WeakReference<>(object));
    return object;
  }

  @ParameterizedTest
  @EnumSource
  void cancelWithInterruptReachesTheWorker(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 2)));
    for (boolean completable : List.of(false, true)) {
      Gate gate = gate();
      Future<String> future =
          completable
              ? variant.submitCompletable(pool, gate::pass)
              : variant.submit(pool, gate::pass);
      gate.awaitArrival();

      assertThat(future.cancel(true)).isTrue();

      gate.awaitInterrupt();
      assertCancelled(future);
    }
    drain(pool);
    assertThat(pool.stats().completedCount()).isEqualTo(2);
    assertThat(pool.stats().droppedCount()).isZero();
  }

  @ParameterizedTest
  @MethodSource("completions")
  void completionFromOutsideFreesAWaitingTasksSlot(Consumer<CompletableFuture<String>> complete)
      throws Exception {
    ThreadPool pool = start(1, 1);
    occupy(pool);

    complete.accept(pool.submitCompletable(noting("never")));

    eventually(() -> assertThat(pool.stats().queueSize()).isZero());
    drain(pool);
    assertThat(ran).isEmpty();
    assertThat(failures).isEmpty();
    assertThat(pool.stats().droppedCount(DropReason.CANCELLED)).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("completions")
  void completionFromOutsideLeavesARunningTaskAlone(Consumer<CompletableFuture<String>> complete)
      throws Exception {
    ThreadPool pool = start(1, 1);
    Gate gate = gate();
    CompletableFuture<String> future = pool.submitCompletable(gate::pass);
    gate.awaitArrival();

    complete.accept(future);

    eventually(() -> assertThat(future).isDone());
    assertThat(pool.stats().activeCount()).isEqualTo(1);
    drain(pool);
    assertThat(gate.wasInterrupted()).isFalse();
    assertThat(future.exceptionally(failure -> "outside")).isCompletedWithValue("outside");
    assertThat(pool.stats().droppedCount()).isZero();
  }

  @Test
  void slotIsFreeBeforeTheDependentsOfACancelRun() {
    ThreadPool pool = start(1, 1);
    occupy(pool);
    CompletableFuture<Integer> future = pool.submitCompletable(() -> 1);
    CompletableFuture<Future<?>> retry = future.handle((result, failure) -> pool.submit(NOTHING));

    future.cancel(false);

    assertThat(retry).isCompleted();
  }

  @Test
  void cancellingADerivedStageLeavesTheTaskAlone() throws Exception {
    Gate gate = gate();
    CompletableFuture<String> future = start(1, 1).submitCompletable(gate::pass);
    gate.awaitArrival();

    future.thenApply(String::length).cancel(true);

    gate.open();
    assertThat(resultOf(future)).isEqualTo("passed");
    assertThat(gate.wasInterrupted()).isFalse();
  }

  @Test
  void lateCancelDoesNotInterruptADependentStage() throws Exception {
    ThreadPool pool = start(1, 1);
    Gate body = gate();
    Gate dependent = gate();
    CompletableFuture<String> future = pool.submitCompletable(body::pass);
    future.thenRun(dependent);
    body.open();
    dependent.awaitArrival();

    assertThat(future.cancel(true)).isFalse();

    drain(pool);
    assertThat(dependent.wasInterrupted()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void interruptOfACancelNeverHitsTheNextTask(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 10)));
    for (int i = 0; i < 200; i++) {
      CountDownLatch started = new CountDownLatch(1);
      CountDownLatch cancelled = new CountDownLatch(1);
      Callable<Object> ending = Executors.callable(started::countDown);
      Future<Object> first =
          i % 2 == 0 ? variant.submit(pool, ending) : variant.submitCompletable(pool, ending);
      Future<Boolean> next =
          variant.submit(pool, () -> cancelled.await(1, HOURS) && !Thread.interrupted());
      started.await();

      first.cancel(true);
      cancelled.countDown();

      assertThat(resultOf(next)).isTrue();
    }
  }

  @Test
  void interruptThatATaskLeavesSetDoesNotReachTheNext() throws Exception {
    ThreadPool pool = start(1, 10);
    Gate busy = occupy(pool);
    pool.execute(() -> Thread.currentThread().interrupt());
    Future<Boolean> next = pool.submit(Thread::interrupted);
    busy.open();
    assertThat(resultOf(next)).isFalse();
  }

  @Test
  void callerThatRunsATaskKeepsItsOwnInterrupt() {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(RejectionPolicy.callerRuns()));
    occupy(pool);
    Thread.currentThread().interrupt();
    pool.submit(note("on the caller"));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(ran).containsExactly("on the caller");
  }

  @Test
  void shutdownNowDoesNotInterruptACallerThatRunsATask() throws Exception {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(RejectionPolicy.callerRuns()));
    occupy(pool);
    Gate gate = gate();
    Caller<Future<String>> caller = inBackground(() -> pool.submit(gate::pass));
    gate.awaitArrival();

    pool.shutdownNow();
    gate.open();

    assertThat(resultOf(caller.result())).isEqualTo("passed");
    assertThat(gate.wasInterrupted()).isFalse();
  }
}
