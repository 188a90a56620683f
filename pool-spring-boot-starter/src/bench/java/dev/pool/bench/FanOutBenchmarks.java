package dev.pool.bench;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.stream.Collectors.toList;

import com.google.common.util.concurrent.Uninterruptibles;
import com.pivovarit.collectors.ParallelCollectors;
import dev.pool.ThreadPool;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Time per item to turn a list into the list of its results, in each way that people write it. */
@State(Scope.Benchmark)
public class FanOutBenchmarks {
  private static final int THREADS = 8;

  @Param("OURS")
  public Contender contender;

  @Param("10")
  public int size;

  @Param("0")
  public int sleepMillis;

  private List<Integer> items;
  private ExecutorService pool;
  private Callable<List<Integer>> way;

  @Setup
  public void start() throws Exception {
    items = IntStream.range(0, size).boxed().toList();
    pool =
        switch (contender) {
          case OURS -> ThreadPool.builder("bench").coreSize(THREADS).build();
          case ALL_OF_FORK_JOIN -> new ForkJoinPool(THREADS);
          default -> Executors.newFixedThreadPool(THREADS);
        };
    way = way();
  }

  @TearDown
  public void stop() throws Exception {
    boolean right = map().equals(items.stream().map(FanOutBenchmarks::result).toList());
    pool.shutdownNow();
    if (!right) {
      throw new IllegalStateException(contender + " returns wrong results.");
    }
  }

  @Benchmark
  public List<Integer> map() throws Exception {
    return way.call();
  }

  private Integer work(Integer item) {
    if (sleepMillis > 0) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(sleepMillis));
    }
    return result(item);
  }

  private static Integer result(Integer item) {
    return item * 31 + 7;
  }

  private Callable<List<Integer>> way() throws ReflectiveOperationException {
    return switch (contender) {
      case OURS -> () -> ((ThreadPool) pool).map(items, this::work);
      case LINKED -> this::invokeAll;
      case ALL_OF, ALL_OF_FORK_JOIN -> this::allOf;
      case COLLECTORS ->
          () ->
              items.stream()
                  .collect(ParallelCollectors.parallel(this::work, toList(), pool, THREADS))
                  .join();
      case BATCHES ->
          () ->
              items.stream()
                  .collect(
                      ParallelCollectors.Batching.parallel(this::work, toList(), pool, THREADS))
                  .join();
      case STREAM -> () -> items.parallelStream().map(this::work).toList();
      case MAP_CONCURRENT -> mapConcurrent();
      default -> throw new IllegalArgumentException(contender + " does not fan out");
    };
  }

  private List<Integer> invokeAll() throws Exception {
    List<Callable<Integer>> tasks = new ArrayList<>(size);
    for (Integer item : items) {
      tasks.add(() -> work(item));
    }
    return results(pool.invokeAll(tasks));
  }

  private List<Integer> allOf() throws Exception {
    List<CompletableFuture<Integer>> futures = new ArrayList<>(size);
    for (Integer item : items) {
      futures.add(supplyAsync(() -> work(item), pool));
    }
    CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0])).join();
    return results(futures);
  }

  private List<Integer> results(List<? extends Future<Integer>> futures) throws Exception {
    List<Integer> results = new ArrayList<>(size);
    for (Future<Integer> future : futures) {
      results.add(future.get());
    }
    return results;
  }

  /** By reflection, because the suite is compiled for Java 17. */
  @SuppressWarnings("unchecked")
  private Callable<List<Integer>> mapConcurrent() throws ReflectiveOperationException {
    Function<Integer, Integer> work = this::work;
    Object gatherer =
        Class.forName("java.util.stream.Gatherers")
            .getMethod("mapConcurrent", int.class, Function.class)
            .invoke(null, THREADS, work);
    Method gather = Stream.class.getMethod("gather", Class.forName("java.util.stream.Gatherer"));
    return () -> ((Stream<Integer>) gather.invoke(items.stream(), gatherer)).toList();
  }
}
