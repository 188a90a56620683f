package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** The choices that a user's own policy has. */
class CustomPolicyTest extends PoolFixture {
  private final AtomicReference<Rejection> seen = new AtomicReference<>();

  private ThreadPool full(RejectionPolicy policy) {
    ThreadPool pool = start(builder(1, 1).rejectionPolicy(policy));
    occupy(pool);
    pool.execute(note("oldest"));
    return pool;
  }

  @Test
  void policySeesThePoolAndTheTaskAsGiven() {
    ThreadPool pool =
        full(rejection -> ran.addAll(List.of(rejection.poolName(), rejection.task())));
    Callable<Integer> callable = () -> 1;

    pool.execute(NOTHING);
    pool.submit(NOTHING);
    pool.submit(callable);
    pool.forKey("key").submitCompletable(callable);

    assertThat(ran).containsExactly(name, NOTHING, name, NOTHING, name, callable, name, callable);
  }

  @Test
  void returningWithoutAChoiceDiscards() {
    ThreadPool pool = full(rejection -> {});

    assertCancelled(pool.submit(NOTHING));
    assertRefused(() -> CompletableFuture.runAsync(NOTHING, pool));
    assertThat(pool.stats().droppedCount(DropReason.DISCARDED)).isEqualTo(1);
  }

  @Test
  void whatThePolicyThrowsReachesTheSubmitter() throws Exception {
    ThreadPool pool = full(rejection -> explode());

    assertThatThrownBy(() -> pool.submit(note("new"))).isSameAs(boom);
    assertThatThrownBy(() -> pool.forKey("key").execute(note("new"))).isSameAs(boom);

    drain(pool);
    assertThat(ran).containsExactly("oldest");
    assertThat(pool.stats().rejectedCount()).isEqualTo(2);
    assertThat(pool.stats().droppedCount()).isZero();
  }

  @Test
  void takenTaskCompletesItsFutureWhereverItRuns() throws Exception {
    List<Runnable> taken = new ArrayList<>();
    ThreadPool pool = full(rejection -> taken.add(rejection.takeTask()));
    Future<Integer> submitted = pool.submit(() -> 1);
    CompletableFuture<Integer> completable = pool.submitCompletable(() -> 2);
    pool.execute(note("executed"));
    drain(pool);
    assertThat(submitted).isNotDone();

    taken.forEach(Runnable::run);

    assertThat(resultOf(submitted)).isEqualTo(1);
    assertThat(completable).isCompletedWithValue(2);
    assertThat(ran).containsExactly("oldest", "executed");
    assertThat(pool.stats().droppedCount()).isZero();
  }

  @Test
  void takenTaskRunsOnAnOverflowPool() throws Exception {
    ThreadPool overflow = track(Pools.single("overflow"));
    ThreadPool pool = full(rejection -> overflow.execute(rejection.takeTask()));

    assertThat(resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo("overflow-1");
    assertThat(failureOf(pool.submitCompletable(this::explode))).isSameAs(boom);
  }

  @Test
  void keyedTaskCannotBeTakenAway() {
    ThreadPool pool = full(Rejection::takeTask);
    assertRefused(() -> pool.forKey("key").execute(NOTHING));
  }

  @Test
  void secondChoiceIsRefused() {
    ThreadPool pool =
        full(
            rejection -> {
              rejection.runHere();
              assertThatIllegalStateException().isThrownBy(rejection::runHere);
              assertThatIllegalStateException().isThrownBy(rejection::discard);
            });

    pool.execute(note("new"));

    assertThat(ran).containsExactly("new");
    assertThat(pool.stats().droppedCount()).isZero();
  }

  @Test
  void choiceAfterThePolicyHasReturnedIsRefused() {
    full(seen::set).execute(note("new"));
    Rejection stale = seen.get();

    assertThatIllegalStateException().isThrownBy(stale::runHere);
    assertThatIllegalStateException().isThrownBy(stale::takeTask);
    assertThatIllegalStateException().isThrownBy(stale::discardOldest);
    assertThatIllegalStateException().isThrownBy(() -> stale.waitForRoom(SHORT));
    assertThat(ran).isEmpty();
  }

  @Test
  void policyMayDelegateToABuiltInOne() throws Exception {
    ThreadPool pool = full(rejection -> RejectionPolicy.discardOldest().reject(rejection));
    pool.execute(note("new"));
    drain(pool);
    assertThat(ran).containsExactly("new");
  }

  @Test
  void evictingWithoutAQueueIsRefused() {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(Rejection::discardOldest));
    occupy(pool);
    assertRefused(() -> pool.execute(NOTHING));
  }

  @Test
  void policyMayGrowThePoolAndWait() throws Exception {
    AtomicReference<ThreadPool> pool = new AtomicReference<>();
    pool.set(
        full(
            rejection -> {
              pool.get().reconfigure(settings -> settings.coreSize(2));
              rejection.waitForRoom(LONG);
            }));
    assertThat(resultOf(pool.get().submit(() -> 1))).isEqualTo(1);
  }

  @Test
  void policyIsNotAskedAfterShutdown() {
    ThreadPool pool = full(seen::set);
    pool.shutdown();
    assertRefused(() -> pool.execute(NOTHING));
    assertThat(seen).hasNullValue();
  }

  @Test
  void evictionAfterAShutdownDuringThePolicyIsRefused() throws Exception {
    AtomicReference<ThreadPool> pool = new AtomicReference<>();
    pool.set(
        full(
            rejection -> {
              pool.get().shutdown();
              rejection.discardOldest();
            }));

    assertRefused(() -> pool.get().execute(note("new")));

    drain(pool.get());
    assertThat(ran).containsExactly("oldest");
  }

  @Test
  void evictionGivesUpOnAVictimThatKeepsComingBack() {
    ThreadPool pool = start(builder(1, 1).rejectionPolicy(RejectionPolicy.discardOldest()));
    occupy(pool);
    submitAgainWhenDropped(pool);

    assertCancelled(pool.submit(NOTHING));

    assertThat(pool.stats().droppedCount(DropReason.DISCARDED)).isEqualTo(1);
  }

  private static void submitAgainWhenDropped(ThreadPool pool) {
    pool.submitCompletable(() -> 1).whenComplete((result, failure) -> submitAgainWhenDropped(pool));
  }
}
