package dev.pool.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A look costs as much as the list is long, so these tests count the workers on it. */
class FreeWorkersTest {
  private final FreeWorkers free = new FreeWorkers();
  private final List<Worker> workers = IntStream.range(0, 3_000).mapToObj(this::busy).toList();
  private final Worker one = workers.get(1_234);

  private Worker busy(int number) {
    Worker worker = new Worker(number, null, false, free);
    free.list(worker);
    worker.becomeBusy();
    return worker;
  }

  private List<Worker> listed() {
    return workers.stream().filter(worker -> worker.listing.isLinked()).toList();
  }

  @Test
  void onlyTheFirstRefusalLooksAtEveryWorker() {
    assertThat(free.anyAboutToMakeRoom(true)).isFalse();
    assertThat(listed()).isEmpty();

    one.becomeFree();
    assertThat(listed()).containsExactly(one);
    assertThat(free.anyAboutToMakeRoom(true)).isTrue();

    one.becomeBusy();
    assertThat(free.anyAboutToMakeRoom(true)).isFalse();
    assertThat(listed()).isEmpty();
  }

  @Test
  void idleWorkersAreCountedAndNotLookedAtAgain() {
    for (Worker worker : workers) {
      worker.becomeFree();
      worker.berth.setIdle(true);
    }
    assertThat(free.anyAboutToMakeRoom(false)).isFalse();
    assertThat(listed()).isEmpty();
    assertThat(free.anyAboutToMakeRoom(true)).isTrue();

    one.berth.setIdle(false);
    assertThat(free.anyAboutToMakeRoom(false)).isTrue();
  }

  @Test
  void lingeringWorkerIsIgnoredUntilItHasRunAnotherTask() {
    one.becomeFree();
    free.ignoreLingering();
    assertThat(free.anyAboutToMakeRoom(true)).isFalse();

    one.becomeBusy();
    one.becomeFree();
    assertThat(free.anyAboutToMakeRoom(true)).isTrue();
  }

  @Test
  void lateReportOfItsWakerDoesNotListAWorkerThatHasEnded() {
    one.becomeFree();
    free.remove(one);
    free.list(one);

    assertThat(free.anyAboutToMakeRoom(true)).isFalse();
  }

  @Test
  void workerWaitsNeitherForItselfNorForOneThatHasEnded() {
    one.becomeFree();
    one.berth.thread = Thread.currentThread();
    workers.get(0).becomeFree();
    free.remove(workers.get(0));

    assertThat(free.anyAboutToMakeRoom(true)).isFalse();
  }

  @Test
  void workerThatEndsItsTaskAfterItWasSeenBusyStaysListed() {
    one.becomeFree();

    assertThat(free.strikeOff(one, FreeWorkers.Standing.BUSY, FreeWorkers.Standing.BUSY)).isFalse();
    assertThat(free.anyAboutToMakeRoom(true)).isTrue();
  }
}
