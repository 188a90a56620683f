package dev.pool.evidence;

import static dev.pool.evidence.FutureMethodScript.raise;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolFutureTask;
import dev.pool.ThreadPool;
import dev.pool.evidence.FutureMethodScript.Maker;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every method of our futures must read the same as on the JDK's. The methods come from the running
 * JDK by reflection, so a new one is played too, or fails for want of an argument.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FutureDifferentialTest {
  private static final int ROUNDS = Integer.getInteger("futures.rounds", 64);

  private final List<ExecutorService> ours = List.of(pool(), pool());
  private final List<ExecutorService> jdk =
      List.of(Executors.newSingleThreadExecutor(), Executors.newSingleThreadExecutor());

  private static ThreadPool pool() {
    return ThreadPool.builder("futures")
        .coreSize(1)
        .uncaughtExceptionHandler((thread, failure) -> {})
        .build();
  }

  @AfterAll
  void stop() {
    Stream.concat(ours.stream(), jdk.stream()).forEach(ExecutorService::shutdownNow);
  }

  static List<Method> completableFutureMethods() {
    return methodsOf(CompletableFuture.class);
  }

  static List<Method> futureMethods() {
    return methodsOf(Future.class);
  }

  /** Leaves out only what cannot meet our future: Object's own methods and static factories. */
  private static List<Method> methodsOf(Class<?> type) {
    return Stream.of(type.getMethods())
        .filter(method -> !method.isBridge() && method.getDeclaringClass() != Object.class)
        .filter(
            method ->
                !Modifier.isStatic(method.getModifiers()) || FutureArguments.takesFuture(method))
        .sorted(comparing(Method::toString))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("completableFutureMethods")
  void futureOfSubmitCompletableBehavesAsThatOfSupplyAsync(Method method) throws Exception {
    compare(
        method,
        completableFutureMethods(),
        new Maker((pool, task) -> ((ThreadPool) pool).submitCompletable(task), ours),
        new Maker((pool, task) -> CompletableFuture.supplyAsync(() -> call(task), pool), jdk));
  }

  @ParameterizedTest
  @MethodSource("futureMethods")
  void futureOfSubmitBehavesAsFutureTask(Method method) throws Exception {
    compare(
        method,
        futureMethods(),
        new Maker(ExecutorService::submit, ours),
        new Maker(ExecutorService::submit, jdk));
  }

  @ParameterizedTest
  @MethodSource("futureMethods")
  void lonePoolFutureTaskBehavesAsFutureTask(Method method) throws Exception {
    compare(
        method,
        futureMethods(),
        new Maker((pool, task) -> execute(pool, new PoolFutureTask<>(task)), jdk),
        new Maker((pool, task) -> execute(pool, new FutureTask<>(task)), jdk));
  }

  private static void compare(Method method, List<Method> all, Maker actual, Maker expected)
      throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      long seed = 31L * method.toString().hashCode() + round;
      assertThat(new FutureMethodScript(seed).play(actual, method, all, round))
          .as("round %d of %s", round, method)
          .containsExactlyElementsOf(
              new FutureMethodScript(seed).play(expected, method, all, round));
    }
  }

  private static Object call(Callable<Object> task) {
    try {
      return task.call();
    } catch (Exception e) {
      return raise(e);
    }
  }

  private static Future<Object> execute(ExecutorService pool, RunnableFuture<Object> task) {
    pool.execute(task);
    return task;
  }
}
