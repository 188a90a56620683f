package dev.pool.bench;

import dev.pool.spring.PoolAutoConfiguration;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolTask;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;

/** What a key costs a void {@code @Async} call, and how much of that is its expression. */
@State(Scope.Benchmark)
public class PoolTaskBenchmarks {
  private static final String CUSTOMER = "ada";

  /** Where the key comes from. */
  public enum Key {
    NONE,
    VIEW,
    COMPILED,
    INTERPRETED
  }

  /** SpEL compiles an expression over a public class. */
  public record Order(String customerId) {}

  record HiddenOrder(String customerId) {}

  @Param public Key key;

  private ConfigurableApplicationContext context;
  private IntFunction<Executor> method;

  @Setup
  public void start() {
    context =
        new SpringApplicationBuilder(Application.class, Service.class)
            .web(WebApplicationType.NONE)
            .properties("spring.main.banner-mode=off", "logging.level.root=warn")
            .properties("pool.executors.bench.core-size=8")
            .run();
    Service service = context.getBean(Service.class);
    Order order = new Order(CUSTOMER);
    HiddenOrder hidden = new HiddenOrder(CUSTOMER);
    method =
        Feature.always(
            switch (key) {
              case NONE -> task -> service.none(order, task);
              case VIEW -> task -> service.view(order, task);
              case COMPILED -> task -> service.compiled(order, task);
              case INTERPRETED -> task -> service.interpreted(hidden, task);
            });
  }

  @TearDown
  public void stop() {
    context.close();
  }

  @Benchmark
  @OperationsPerInvocation(8000)
  public void burst(Burst burst) {
    burst.sendAndAwait(method);
  }

  @ImportAutoConfiguration(PoolAutoConfiguration.class)
  static class Application {
    @Bean
    Executor keyed(PoolExecutor bench) {
      return bench.forKey(CUSTOMER);
    }
  }

  static class Service {
    @Async("bench")
    public void none(Order order, Runnable task) {
      task.run();
    }

    @Async("keyed")
    public void view(Order order, Runnable task) {
      task.run();
    }

    @Async("bench")
    @PoolTask(key = "#order.customerId")
    public void compiled(Order order, Runnable task) {
      task.run();
    }

    @Async("bench")
    @PoolTask(key = "#order.customerId")
    public void interpreted(HiddenOrder order, Runnable task) {
      task.run();
    }
  }
}
