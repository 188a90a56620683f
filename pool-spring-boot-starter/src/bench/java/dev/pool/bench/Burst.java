package dev.pool.bench;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * One caller's tasks, sent at once and then awaited.
 *
 * <p>Each task marks itself done and the caller checks every mark, so any order of running is
 * right. A shared counter would tax most the pools that run the most workers at once.
 */
@State(Scope.Thread)
public class Burst {
  private static final int PENDING = 0;
  private static final int AWAITED = 1;
  private static final int DONE = 2;
  private static final AtomicIntegerFieldUpdater<Task> MARK =
      AtomicIntegerFieldUpdater.newUpdater(Task.class, "mark");

  @Param("8000")
  public int size;

  /** How long a task computes, in the units of {@link Blackhole#consumeCPU}. */
  @Param("0")
  public long tokens;

  @Param("0")
  public int sleepMillis;

  private Task[] tasks;
  private Thread caller;

  @Setup
  public void createTasks() {
    tasks = new Task[size];
    Arrays.setAll(tasks, n -> new Task());
  }

  void sendAndAwait(IntFunction<Executor> route) {
    caller = Thread.currentThread();
    for (int n = 0; n < tasks.length; n++) {
      route.apply(n).execute(tasks[n]);
    }
    // Backwards, because the last task usually ends last: the caller then parks only once.
    for (int n = tasks.length - 1; n >= 0; n--) {
      tasks[n].awaitAndReset();
    }
  }

  final class Task implements Runnable, Callable<Task> {
    volatile int mark;

    @Override
    public void run() {
      if (tokens > 0) {
        Blackhole.consumeCPU(tokens);
      }
      if (sleepMillis > 0) {
        sleep();
      }
      // One swap both ends the task and learns of the caller, who cannot park unseen in between.
      if (MARK.getAndSet(this, DONE) == AWAITED) {
        LockSupport.unpark(caller);
      }
    }

    @Override
    public Task call() {
      run();
      return this;
    }

    /** Not parkNanos, which a permit left over from the pool's own wake-up would cut short. */
    private void sleep() {
      try {
        Thread.sleep(sleepMillis);
      } catch (InterruptedException e) {
        throw new IllegalStateException("The pool interrupted a task", e);
      }
    }

    private void awaitAndReset() {
      if (mark != DONE && MARK.compareAndSet(this, PENDING, AWAITED)) {
        while (mark != DONE) {
          LockSupport.park();
        }
      }
      MARK.lazySet(this, PENDING);
    }
  }
}
