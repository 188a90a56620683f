package dev.pool.evidence;

import static dev.pool.evidence.FutureMethodScript.describe;
import static dev.pool.evidence.FutureMethodScript.failure;
import static dev.pool.evidence.FutureMethodScript.raise;

import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes random arguments for any method of a future, from the types of its parameters. */
final class FutureArguments {
  private final SplittableRandom random;
  private final List<Future<?>> futures;
  private final Queue<Runnable> deferred = new ArrayDeque<>();
  private final Queue<String> callbacks = new ConcurrentLinkedQueue<>();
  private int names;

  FutureArguments(SplittableRandom random, List<Future<?>> futures) {
    this.random = random;
    this.futures = futures;
  }

  static boolean takesFuture(Method method) {
    List<Class<?>> types = List.of(method.getParameterTypes());
    return types.contains(CompletionStage.class)
        || types.contains(CompletableFuture[].class)
        || method.getName().contains("Compose");
  }

  /** Puts the receiver first among the futures of a static method, such as {@code allOf}. */
  static Object[] on(Future<?> receiver, Method method, Object[] args) {
    if (method.isVarArgs() && args[0] instanceof CompletableFuture<?>[] all && all.length > 0) {
      all[0] = (CompletableFuture<?>) receiver;
    }
    return args;
  }

  /** Returns arguments that bring in the other future wherever the method has room for one. */
  Object[] of(Method method, Future<?> other) {
    return Arrays.stream(method.getParameterTypes())
        .map(
            type -> !type.isPrimitive() && random.nextInt(25) == 0 ? null : of(type, method, other))
        .toArray();
  }

  private Object of(Class<?> type, Method method, Future<?> other) {
    return switch (type.getSimpleName()) {
      case "boolean" -> random.nextBoolean();
      case "long" -> method.getName().equals("get") ? random.nextLong(-1, 2) : Long.MAX_VALUE / 4;
      case "TimeUnit" -> TimeUnit.NANOSECONDS;
      case "Object" -> value();
      case "Throwable" -> failure(random);
      case "Executor" -> executor();
      case "CompletionStage" ->
          random.nextInt(8) == 0 ? ((CompletableFuture<?>) other).minimalCompletionStage() : other;
      case "CompletableFuture[]" ->
          Arrays.copyOf(
              new Object[] {null, other, anyOf(futures)},
              random.nextInt(4),
              CompletableFuture[].class);
      default -> callback(type, method.getName().contains("Compose") ? other : value());
    };
  }

  private Object callback(Class<?> type, Object result) {
    String name = "callback" + names++;
    Throwable failure = random.nextInt(5) == 0 ? failure(random) : null;
    BiFunction<Object, Object, Object> body =
        (first, second) -> {
          callbacks.add(name + "(" + describe(first) + ", " + describe(second) + ")");
          return failure == null ? result : raise(failure);
        };
    return switch (type.getSimpleName()) {
      case "BiFunction" -> body;
      case "BiConsumer" -> (BiConsumer<Object, Object>) (first, second) -> run(body, first, second);
      case "Function" -> (Function<Object, Object>) input -> body.apply(input, "");
      case "Consumer" -> (Consumer<Object>) input -> run(body, input, "");
      case "Supplier" -> (Supplier<Object>) () -> body.apply("", "");
      case "Runnable" -> (Runnable) () -> run(body, "", "");
      default -> throw new AssertionError("The script cannot make an argument of " + type);
    };
  }

  private static void run(BiFunction<Object, Object, Object> body, Object first, Object second) {
    var unused = body.apply(first, second);
  }

  private Executor executor() {
    return switch (random.nextInt(5)) {
      case 0 ->
          task -> {
            throw new RejectedExecutionException("full");
          };
      case 1, 2 -> deferred::add;
      default -> Runnable::run;
    };
  }

  Object value() {
    return random.nextInt(5) == 0 ? null : "value" + names++;
  }

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void runDeferred() {
    for (Runnable task = deferred.poll(); task != null; task = deferred.poll()) {
      task.run();
    }
  }

  /** Returns every call of a callback, with what it was given. */
  List<String> callbacks() {
    return callbacks.stream().sorted().toList();
  }
}
