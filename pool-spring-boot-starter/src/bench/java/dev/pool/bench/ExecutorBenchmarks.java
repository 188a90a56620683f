package dev.pool.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pool.ThreadPool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.HdrHistogram.Histogram;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Time per task through each way into an executor. JMH's threads are the callers. */
@State(Scope.Thread)
public class ExecutorBenchmarks {
  private static final Callable<Integer> SMALL = () -> 1;

  /** The tasks of a batch, the stages of a chain or the depth of the queue. */
  @Param("16")
  public int size;

  @Param("1")
  public int chains;

  @Benchmark
  public void execute(Subject subject, Burst burst) {
    burst.sendAndAwait(subject.route);
  }

  @Benchmark
  public int roundTrip(Subject subject) throws InterruptedException, ExecutionException {
    return subject.pool.submit(SMALL).get();
  }

  @Benchmark
  public int roundTripBesideBusyThreads(Subject subject, BusyMachine machine)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    int result = roundTrip(subject);
    machine.roundTrips.recordValue(System.nanoTime() - start);
    return result;
  }

  @Benchmark
  public int invokeAll(Subject subject) throws InterruptedException, ExecutionException {
    int sum = 0;
    for (Future<Integer> future : subject.pool.invokeAll(Collections.nCopies(size, SMALL))) {
      sum += future.get();
    }
    return sum;
  }

  /** Each chain is built before it starts, so the workers submit every stage but the first. */
  @Benchmark
  public int chains(Subject subject) throws InterruptedException, ExecutionException {
    List<CompletableFuture<Integer>> ends = new ArrayList<>(chains);
    for (int chain = 0; chain < chains; chain++) {
      CompletableFuture<Integer> start = new CompletableFuture<>();
      ends.add(addStages(start, size, subject));
      start.complete(0);
    }
    return awaitAll(ends);
  }

  /**
   * Each chain starts with a task on the pool, and its stages are added while that is under way.
   */
  @Benchmark
  public int chainsFromTask(Subject subject) throws InterruptedException, ExecutionException {
    List<CompletableFuture<Integer>> ends = new ArrayList<>(chains);
    for (int chain = 0; chain < chains; chain++) {
      CompletableFuture<Integer> start =
          subject.contender == Contender.OURS
              ? ((ThreadPool) subject.pool).submitCompletable(SMALL)
              : CompletableFuture.supplyAsync(() -> 1, subject.pool);
      ends.add(addStages(start, size - 1, subject));
    }
    return awaitAll(ends);
  }

  private static CompletableFuture<Integer> addStages(
      CompletableFuture<Integer> start, int stages, Subject subject) {
    CompletableFuture<Integer> end = start;
    for (int stage = 0; stage < stages; stage++) {
      end = end.thenApplyAsync(value -> value ^ 1, subject.pool);
    }
    return end;
  }

  private int awaitAll(List<CompletableFuture<Integer>> ends)
      throws InterruptedException, ExecutionException {
    int sum = 0;
    for (int chain = chains - 1; chain >= 0; chain--) {
      sum += ends.get(chain).get();
    }
    return sum;
  }

  /**
   * Holds every worker until all tasks are queued. One task object keeps the cache to the queue.
   */
  @Benchmark
  public void fillThenDrain(Subject subject) throws InterruptedException {
    CountDownLatch held = new CountDownLatch(subject.threads);
    CountDownLatch filled = new CountDownLatch(1);
    CountDownLatch drained = new CountDownLatch(size);
    for (int worker = 0; worker < subject.threads; worker++) {
      subject.pool.submit(
          () -> {
            held.countDown();
            Uninterruptibles.awaitUninterruptibly(filled); // The last may meet the final shutdown.
          });
    }
    held.await();
    Runnable task = drained::countDown;
    for (int n = 0; n < size; n++) {
      subject.pool.execute(task);
    }
    filled.countDown();
    drained.await();
  }

  /** One computing thread per core, and the time of every round trip made beside them. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class BusyMachine {
    private final Histogram roundTrips = new Histogram(3);

    @Setup
    public void occupyEveryCore() {
      for (int core = 0; core < Runtime.getRuntime().availableProcessors(); core++) {
        Thread busy = new Thread(BusyMachine::computeForEver, "busy-" + core);
        busy.setDaemon(true);
        busy.start();
      }
    }

    @Setup(Level.Iteration)
    public void forgetRoundTrips() {
      roundTrips.reset();
    }

    public long p99() {
      return roundTrips.getValueAtPercentile(99);
    }

    private static void computeForEver() {
      while (true) {
        Blackhole.consumeCPU(1_000);
      }
    }
  }
}
