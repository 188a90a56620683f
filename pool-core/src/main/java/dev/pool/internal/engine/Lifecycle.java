package dev.pool.internal.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.DropReason;
import dev.pool.PoolListener;
import dev.pool.PoolState;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a pool from running to terminated. */
final class Lifecycle {
  private final Engine engine;
  private final CountDownLatch terminated = new CountDownLatch(1);
  private final Queue<Thread> holders = new ConcurrentLinkedQueue<>();

  Lifecycle(Engine engine) {
    this.engine = engine;
  }

  void shutdown() {
    enter(PoolState.SHUTDOWN, () -> {});
  }

  List<Runnable> shutdownNow(Function<Callable<?>, Runnable> asRunnable) {
    List<Runnable> returned = new ArrayList<>();
    enter(
        PoolState.STOP,
        () -> {
          List<Runnable> waiting = removeWaiting();
          engine.workers.interruptAll();
          for (Runnable task : waiting) {
            Runnable given = Job.toGiveBack(task, asRunnable);
            if (engine.drops.dropLoose(task, DropReason.SHUTDOWN) && given != null) {
              returned.add(given);
              if (given instanceof TracedFuture.Step step) {
                step.abandon(engine.drops.describe(DropReason.SHUTDOWN));
              }
            }
          }
        });
    return returned;
  }

  /** The hold keeps the pool from terminating before the futures have ended and listeners know. */
  private void enter(PoolState state, Runnable work) {
    holding(
        () -> {
          // The queue closes first: a worker that sees the new state and an empty queue may then
          // end.
          engine.queue.close();
          boolean wasRunning = engine.runState.advanceTo(state);
          engine.blocked.signalAll();
          work.run();
          if (engine.scheduling != null) {
            engine.scheduling.stopPeriodic(DropReason.SHUTDOWN);
          }
          engine.idle.wakeAll();
          if (wasRunning) {
            engine.tellListeners(PoolListener::onShutdown);
          }
          if (engine.queue.hasTask()) {
            engine.workers.signal(); // A user's queue may have been filled behind the pool's back.
          }
        });
  }

  /** Timers and followers first: both flow into the queue, and nothing flows back. */
  private List<Runnable> removeWaiting() {
    List<? extends Runnable> timers =
        engine.scheduling == null ? List.of() : engine.scheduling.close();
    List<Job<?>> followers = engine.lanes.removeFollowers();
    List<Runnable> waiting = new ArrayList<>();
    for (Runnable task = engine.queue.poll(); task != null; task = engine.queue.poll()) {
      waiting.add(task);
    }
    // A DelayQueue does not let poll have what is not yet due.
    for (Runnable task = anyQueued(); task != null; task = anyQueued()) {
      if (engine.queue.remove(task)) {
        waiting.add(task);
      }
    }
    waiting.addAll(followers);
    waiting.addAll(timers);
    return waiting;
  }

  private @Nullable Runnable anyQueued() {
    return engine.queue.find(any -> true);
  }

  /** Runs work that may call the user's code, and that termination must wait for. */
  void holding(Runnable work) {
    engine.runState.hold();
    holders.add(Thread.currentThread());
    try {
      work.run();
    } finally {
      holders.remove(Thread.currentThread());
      engine.runState.releaseHold();
      tryTerminate();
    }
  }

  boolean isHeldByCurrentThread() {
    return holders.contains(Thread.currentThread());
  }

  /** Called after anything that may have taken the last task, thread or hold from the pool. */
  void tryTerminate() {
    long word = engine.runState.word();
    if (RunState.isRunning(word) || !(RunState.isStopped(word) || engine.isDrained())) {
      return;
    }
    if (!engine.runState.beginTidying()) {
      engine.idle.wakeToLeave();
      return;
    }
    holders.add(Thread.currentThread());
    try {
      engine.unread.close();
      engine.tellListeners(PoolListener::terminated);
      engine.reminders.close();
      if (engine.scheduling != null) {
        engine.scheduling.close();
      }
      engine.notifier.close();
    } finally {
      holders.remove(Thread.currentThread());
      engine.runState.advanceTo(PoolState.TERMINATED);
      terminated.countDown();
    }
  }

  boolean awaitTermination(long patience) throws InterruptedException {
    return engine.state() == PoolState.TERMINATED || terminated.await(patience, NANOSECONDS);
  }
}
