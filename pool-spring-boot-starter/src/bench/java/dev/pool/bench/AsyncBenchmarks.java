package dev.pool.bench;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.MetricsAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.task.TaskExecutorMetricsAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.util.ClassUtils;

/** {@code @Async} methods in a Spring Boot application with meters, on our pool or on Boot's. */
@State(Scope.Benchmark)
public class AsyncBenchmarks {
  @Param("OURS")
  public Contender contender;

  @Param("8000")
  public int size;

  @Param("true")
  public boolean meters;

  private ConfigurableApplicationContext context;
  private Service service;
  private IntFunction<Executor> voidMethod;

  @Setup
  public void start() throws InterruptedException, ExecutionException {
    var application =
        new SpringApplicationBuilder(Service.class)
            .sources(autoConfigurations())
            .web(WebApplicationType.NONE)
            .properties("spring.main.banner-mode=off", "logging.level.root=warn")
            .properties("management.metrics.enable.executor=" + meters);
    if (!contender.isPeer()) {
      application.properties("pool.executors.bench.core-size=8", "pool.primary=bench");
    }
    context = application.run();
    service = context.getBean(Service.class);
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

  /** Fails if the calls go to another executor than the one named, or our timers are off. */
  private void checkWiring() throws InterruptedException, ExecutionException {
    String worker = futureRoundTrip().getName();
    if (!worker.startsWith(contender.isPeer() ? "task-" : "bench-")) {
      throw new IllegalStateException("@Async ran on " + worker + ", not on " + contender);
    }
    if (!meters) {
      return;
    }
    MeterRegistry registry = context.getBean(MeterRegistry.class);
    if (contender.isPeer()) {
      registry.get("executor.completed").functionCounter();
    } else {
      registry.get("executor").tag("name", "bench").timer();
      registry.get("executor.idle").tag("name", "bench").timer();
    }
  }

  /** The starter's, and Boot's for tasks and meters: the class path also holds web servers. */
  private static Class<?>[] autoConfigurations() {
    Stream<Class<?>> starter =
        ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(name -> name.startsWith("dev.pool."))
            .map(name -> ClassUtils.resolveClassName(name, null));
    Stream<Class<?>> boot =
        Stream.of(
            TaskExecutionAutoConfiguration.class,
            MetricsAutoConfiguration.class,
            SimpleMetricsExportAutoConfiguration.class,
            CompositeMeterRegistryAutoConfiguration.class,
            TaskExecutorMetricsAutoConfiguration.class);
    return Configurations.getClasses(
        AutoConfigurations.of(Stream.concat(starter, boot).toArray(Class<?>[]::new)));
  }

  /** The application's only bean. */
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
