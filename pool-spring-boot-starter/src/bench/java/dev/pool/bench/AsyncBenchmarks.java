package dev.pool.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.slf4j.MDC;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.util.ClassUtils;

/** {@code @Async} methods in a Spring Boot application with meters, on our pool or on Boot's. */
@State(Scope.Benchmark)
public class AsyncBenchmarks {
  /** By simple name, since the two Boot lines keep them in other packages. */
  private static final Set<String> BOOTS =
      Set.of(
          "TaskExecutionAutoConfiguration",
          "MetricsAutoConfiguration",
          "SimpleMetricsExportAutoConfiguration",
          "CompositeMeterRegistryAutoConfiguration",
          "TaskExecutorMetricsAutoConfiguration");

  @Param("OURS")
  public Contender contender;

  @Param("8000")
  public int size;

  @Param("16")
  public int chains;

  @Param("true")
  public boolean meters;

  private ConfigurableApplicationContext context;
  private Service service;
  private Executor executor;
  private IntFunction<Executor> voidMethod;

  @Setup
  public void start() throws InterruptedException, ExecutionException {
    var application =
        new SpringApplicationBuilder(Service.class)
            .sources(autoConfigurations())
            .web(WebApplicationType.NONE)
            .properties("spring.main.banner-mode=off", "logging.level.root=warn")
            .properties("management.metrics.enable.executor=" + meters);
    if (contender == Contender.OURS) {
      application.properties("pool.executors.bench.core-size=8", "pool.primary=bench");
    } else if (contender == Contender.SPRING_SAME_WORK) {
      application.sources(SameWork.class);
    }
    context = application.run();
    service = context.getBean(Service.class);
    executor = context.getBean("applicationTaskExecutor", Executor.class);
    voidMethod = Feature.always(service::run);
    checkWiring();
  }

  @TearDown
  public void stop() {
    context.close();
  }

  @Benchmark
  public void voidBurst(Burst burst) {
    burst.sendAndAwait(voidMethod);
  }

  @Benchmark
  public void futureBurst() throws InterruptedException, ExecutionException {
    List<CompletableFuture<Thread>> results = new ArrayList<>(size);
    for (int n = 0; n < size; n++) {
      results.add(service.worker());
    }
    for (int n = size - 1; n >= 0; n--) {
      results.get(n).get();
    }
  }

  @Benchmark
  public Thread futureRoundTrip() throws InterruptedException, ExecutionException {
    return service.worker().get();
  }

  /** Each chain starts from a call's future, and its stages run on the same executor. */
  @Benchmark
  public void chains() throws InterruptedException, ExecutionException {
    List<CompletableFuture<Thread>> ends = new ArrayList<>(chains);
    for (int chain = 0; chain < chains; chain++) {
      CompletableFuture<Thread> end = service.worker();
      for (int stage = 1; stage < size; stage++) {
        end = end.thenApplyAsync(before -> Thread.currentThread(), executor);
      }
      ends.add(end);
    }
    for (int chain = chains - 1; chain >= 0; chain--) {
      ends.get(chain).get();
    }
  }

  /** Fails if the calls go to another executor than the one named, or the meters are off. */
  private void checkWiring() throws InterruptedException, ExecutionException {
    Thread stage = CompletableFuture.supplyAsync(Thread::currentThread, executor).get();
    for (Thread worker : List.of(futureRoundTrip(), stage)) {
      if (!worker.getName().startsWith(contender == Contender.OURS ? "bench-" : "task-")) {
        throw new IllegalStateException("A task ran on " + worker + ", not on " + contender);
      }
    }
    if (!meters) {
      return;
    }
    MeterRegistry registry = context.getBean(MeterRegistry.class);
    if (contender == Contender.SPRING) {
      registry.get("executor.completed").functionCounter();
    } else if (registry.get("executor.idle").tag("name", "bench").timer().count() == 0) {
      throw new IllegalStateException("No task was timed on " + contender);
    } else {
      registry.get("executor").tag("name", "bench").timer();
    }
  }

  /** The starter's, and Boot's for tasks and meters: the class path also holds web servers. */
  private static Class<?>[] autoConfigurations() {
    Class<?>[] chosen =
        ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(
                name ->
                    name.startsWith("dev.pool.") || BOOTS.contains(ClassUtils.getShortName(name)))
            .map(name -> ClassUtils.resolveClassName(name, null))
            .toArray(Class<?>[]::new);
    return Configurations.getClasses(AutoConfigurations.of(chosen));
  }

  /** Makes Boot's executor do what a pool does for each task: carry the MDC and feed two timers. */
  static class SameWork implements TaskDecorator {
    private final Timer waits;
    private final Timer runs;

    SameWork(MeterRegistry registry) {
      waits = registry.timer("executor.idle", "name", "bench");
      runs = registry.timer("executor", "name", "bench");
    }

    @Override
    public Runnable decorate(Runnable task) {
      Map<String, String> context = MDC.getCopyOfContextMap();
      long queued = System.nanoTime();
      return () -> {
        if (context != null) {
          MDC.setContextMap(context);
        }
        long start = System.nanoTime();
        waits.record(start - queued, NANOSECONDS);
        try {
          task.run();
        } finally {
          runs.record(System.nanoTime() - start, NANOSECONDS);
          MDC.clear();
        }
      };
    }
  }

  /** The application's methods. */
  @EnableAsync
  public static class Service {
    @Async
    public void run(Runnable task) {
      task.run();
    }

    @Async
    public CompletableFuture<Thread> worker() {
      return CompletableFuture.completedFuture(Thread.currentThread());
    }
  }
}
