package dev.pool.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.FrameworkAccess;
import dev.pool.PoolState;
import dev.pool.ThreadPool;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.Hooks;
import dev.pool.internal.base.RunState;
import dev.pool.internal.base.Spinning;
import dev.pool.internal.queue.SegmentQueue;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** The wake-up protocol alone, without a pool around it. */
@SuppressWarnings("UnnecessaryLambda") // A task is known by its identity.
class ParkedWorkersTest {
  private static final Runnable TASK = Thread::onSpinWait;

  private final TaskQueue queue = new SegmentQueue(100);
  private final RunState runState =
      new RunState(
          new Config(
              FrameworkAccess.check(ThreadPool.builder("alone"), false),
              new Hooks(null, List.of(), null, null, null, null),
              true));
  private final Notifier notifier =
      new Notifier(Thread::new, new Timer<>(Thread::new, Reminder::ring), TASK);
  private long now;
  private final ParkedWorkers idle =
      new ParkedWorkers(
          runState,
          queue,
          new Retirement(runState, () -> true, notifier),
          new Spinning(false),
          new BlockedCallers(queue),
          new Pace(queue::progress, () -> now, 64));

  /** Lets one more worker wait, and returns what it will get. */
  private Future<Runnable> park() {
    int number = idle.count();
    Worker worker = new Worker(number, null, false, new FreeWorkers());
    FutureTask<Runnable> found = new FutureTask<>(() -> idle.await(worker));
    worker.berth.thread = new Thread(found);
    runState.changeWorkers(runState.word(), 1);
    worker.berth.thread.start();
    await().until(() -> idle.count() > number);
    return found;
  }

  @Test
  void nobodyCoversTheQueueWithoutAnIdleWorker() {
    assertThat(idle.wakeOne()).isFalse();
    assertThat(idle.handOff(TASK)).isFalse();
  }

  @Test
  void workerThatParkedLastIsWokenFirst() throws Exception {
    Future<Runnable> earlier = park();
    Future<Runnable> later = park();
    Runnable queued = () -> {};

    assertThat(idle.handOff(TASK)).isTrue();
    assertThat(later.get()).isSameAs(TASK);
    queue.offer(queued, 0);
    assertThat(idle.wakeOne()).isTrue();

    assertThat(earlier.get()).isSameAs(queued);
    assertThat(idle.count()).isZero();
  }

  @Test
  void idleWorkerGivesUpAtShutdown() throws Exception {
    Future<Runnable> found = park();
    runState.advanceTo(PoolState.SHUTDOWN);
    idle.wakeToLeave();
    assertThat(found.get()).isNull();
  }

  /** All who are woken in one round take their tasks, which block, one wake-up time later. */
  @Test
  void idlePoolReachesItsFullWidthInLogarithmicTime() {
    List<Berth> asleep = new ArrayList<>();
    for (int number = 0; number < 64; number++) {
      asleep.add(new Worker(number, null, false, new FreeWorkers()).berth);
      runState.changeWorkers(runState.word(), 1);
      idle.stack.push(asleep.get(number));
      queue.offer(TASK, 0);
    }

    int rounds = 0;
    for (idle.wakeOne(); queue.hasTask(); rounds++) {
      now += 50_000;
      List<Berth> woken =
          asleep.stream()
              .filter(worker -> !worker.isIdle() || idle.stack.lookout() == worker)
              .toList();
      assertThat(woken).isNotEmpty();
      for (Berth worker : woken) {
        idle.stack.remove(worker);
        assertThat(idle.takeOnceWoken(worker)).isSameAs(TASK);
        idle.wakeOne();
      }
      asleep.removeAll(woken);
    }
    assertThat(rounds).isEqualTo(7);
  }
}
