package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;

/**
 * Calls one method of a task's future, and then random others, among plain futures and while the
 * tasks end. The seed decides the future's state at the first call, and its position in the call.
 */
// Futures are told apart by identity, and one method is there to throw.
@SuppressWarnings({"CollectionUndefinedEquality", "DoNotCallSuggester"})
final class FutureMethodScript {
  /** How a task's future is made, and two executors of one thread for such tasks. */
  record Maker(
      BiFunction<ExecutorService, Callable<Object>, Future<Object>> submit,
      List<ExecutorService> executors) {}

  private final SplittableRandom random;
  private final List<Future<?>> futures = new ArrayList<>();
  private final List<Source> pending = new ArrayList<>();
  private final List<String> transcript = new ArrayList<>();
  private final FutureArguments arguments;

  /** Waits for what the first call has set off on another thread, if that is due by now. */
  private Callable<?> settle = () -> null;

  /** A future that the script ends: through its task, or by hand if it has no executor. */
  private record Source(
      Future<Object> future, CompletableFuture<Object> outcome, ExecutorService executor) {}

  FutureMethodScript(long seed) {
    random = new SplittableRandom(seed);
    arguments = new FutureArguments(random, futures);
  }

  List<String> play(Maker maker, Method first, List<Method> others, int round) throws Exception {
    Source subject = addTask(maker, 0);
    if (subject.future instanceof CompletableFuture) {
      addTask(maker, 1);
      addPlain();
      addPlain();
    }
    for (Source other : List.copyOf(pending.subList(1, pending.size()))) {
      if (random.nextBoolean()) {
        end(other, random.nextInt(3));
      }
    }
    if (round % 4 < 3) {
      end(subject, round % 4);
    }
    boolean comesSecond = round / 4 % 2 == 1 && FutureArguments.takesFuture(first);
    Future<?> other = arguments.anyOf(futures);
    Future<?> receiver = comesSecond ? other : subject.future;
    boolean racy = callFirst(first, receiver, comesSecond ? subject.future : other);
    for (int steps = racy ? 0 : random.nextInt(8); steps > 0; steps--) {
      step(arguments.anyOf(others));
    }
    while (!pending.isEmpty()) {
      end(arguments.anyOf(pending), random.nextInt(3));
    }
    arguments.runDeferred();
    observe("at the end");
    transcript.add("callbacks " + arguments.callbacks());
    for (ExecutorService executor : maker.executors) {
      executor.submit(() -> {}).get();
    }
    return transcript;
  }

  private Source addTask(Maker maker, int executorIndex) {
    ExecutorService executor = maker.executors.get(executorIndex);
    CompletableFuture<Object> outcome = new CompletableFuture<>();
    Callable<Object> task =
        () -> outcome.join() instanceof Throwable failure ? raise(failure) : outcome.join();
    return add(new Source(maker.submit.apply(executor, task), outcome, executor));
  }

  private void addPlain() {
    CompletableFuture<Object> plain = new CompletableFuture<>();
    add(new Source(plain, plain, null));
  }

  private Source add(Source source) {
    futures.add(source.future);
    pending.add(source);
    return source;
  }

  /** Ends a future with a result (0), a failure (1) or a cancel (2), and lets its stages run. */
  private void end(Source source, int how) throws Exception {
    pending.remove(source);
    Object outcome = how == 1 ? failure(random) : arguments.value();
    if (how == 2) {
      transcript.add("cancel: " + source.future.cancel(random.nextBoolean()));
    }
    if (source.executor == null && outcome instanceof Throwable failure) {
      source.outcome.completeExceptionally(failure);
    } else {
      source.outcome.complete(outcome);
    }
    if (source.executor != null) {
      source.executor.submit(() -> {}).get();
    }
    observe("ended " + futures.indexOf(source.future));
  }

  /** Returns whether another thread takes part, so that further calls would race with it. */
  private boolean callFirst(Method method, Future<?> receiver, Future<?> other) throws Exception {
    Object[] args = arguments.of(method, other);
    if (blocks(method, receiver)) {
      FutureTask<String> waiter = new FutureTask<>(() -> call(method, receiver, args, false));
      Thread thread = new Thread(waiter);
      thread.start();
      while (thread.getState() != Thread.State.WAITING && thread.isAlive()) {
        Thread.onSpinWait();
      }
      if (random.nextBoolean()) {
        thread.interrupt();
        if (method.getName().equals("get")) {
          thread.join();
        }
      }
      settle = () -> receiver.isDone() && transcript.add("the waiter: " + waiter.get());
      return true;
    }
    boolean timesOut = method.getName().endsWith("Timeout") && random.nextBoolean();
    if (timesOut) {
      args[args.length - 2] = 0L;
    }
    int known = futures.size();
    String result = call(method, receiver, args, random.nextInt(4) == 0);
    boolean racy = (timesOut || usesCommonPool(method)) && !result.startsWith("threw");
    if (racy && futures.size() == known) {
      awaitEnd(receiver);
    } else if (racy) {
      // The same stage on the calling thread shows when the asynchronous one is due.
      Future<?> twin = onCallingThread(method, receiver, args);
      settle = () -> twin.isDone() && awaitEnd(futures.get(known));
    }
    observe(method.getName() + ": " + result);
    return racy;
  }

  private void step(Method method) throws Exception {
    Future<?> receiver = arguments.anyOf(futures);
    if (!pending.isEmpty() && random.nextInt(4) == 0) {
      end(arguments.anyOf(pending), random.nextInt(3));
    } else if (!usesCommonPool(method) && !blocks(method, receiver)) {
      Object[] args = arguments.of(method, arguments.anyOf(futures));
      String result = call(method, receiver, args, random.nextInt(4) == 0);
      observe("%s on %d: %s".formatted(method.getName(), futures.indexOf(receiver), result));
    }
  }

  private static boolean blocks(Method method, Future<?> receiver) {
    return method.getName().matches("get|join")
        && method.getParameterCount() == 0
        && !receiver.isDone();
  }

  private static boolean usesCommonPool(Method method) {
    return method.getName().endsWith("Async")
        && !List.of(method.getParameterTypes()).contains(Executor.class);
  }

  private static Future<?> onCallingThread(Method method, Future<?> receiver, Object[] args)
      throws ReflectiveOperationException {
    Class<?>[] types = Arrays.copyOf(method.getParameterTypes(), args.length + 1);
    Object[] more = Arrays.copyOf(args, args.length + 1);
    types[args.length] = Executor.class;
    more[args.length] = (Executor) Runnable::run;
    return (Future<?>)
        CompletableFuture.class.getMethod(method.getName(), types).invoke(receiver, more);
  }

  private static boolean awaitEnd(Future<?> future) {
    return ((CompletableFuture<?>) future).handle((result, failure) -> true).join();
  }

  private String call(Method method, Future<?> receiver, Object[] args, boolean interrupted)
      throws IllegalAccessException {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    String result;
    try {
      result = describeResult(method.invoke(receiver, FutureArguments.on(receiver, method, args)));
    } catch (InvocationTargetException e) {
      result = "threw " + describeThrown(e.getCause(), receiver);
    }
    return result + (Thread.interrupted() ? ", interrupted" : "");
  }

  private String describeResult(Object result) {
    if (result instanceof CompletionStage<?> stage) {
      CompletableFuture<?> future = stage.toCompletableFuture();
      if (!futures.contains(future)) {
        futures.add(future);
      }
      return "future " + futures.indexOf(future);
    }
    // Of toString, only the part in brackets is the same for two objects.
    return describe(result).replaceFirst("^[\\w.$]+@\\p{XDigit}+(?=\\[(Not c|C)omplete)", "");
  }

  /** Pool words its own messages. A CompletableFuture's cancel keeps the JDK's. */
  private static String describeThrown(Throwable thrown, Future<?> receiver) {
    boolean ownWords =
        thrown instanceof TimeoutException
            || thrown instanceof IllegalStateException
            || thrown instanceof NullPointerException
            || (thrown instanceof CancellationException
                && !(receiver instanceof CompletableFuture));
    return ownWords ? thrown.getClass().getName() : describe(thrown);
  }

  private void observe(String event) throws Exception {
    settle.call();
    transcript.add(event + " " + futures.stream().map(FutureMethodScript::state).toList());
  }

  private static String state(Future<?> future) {
    if (!future.isDone()) {
      return "pending";
    }
    if (future instanceof CompletableFuture<?> stage) {
      String seen = stage.handle((result, failure) -> result + "/" + describe(failure)).join();
      return seen + (future.isCancelled() ? " cancelled" : "");
    }
    try {
      return describe(future.get(0, NANOSECONDS));
    } catch (Exception e) {
      return describeThrown(e, future);
    }
  }

  static String describe(Object value) {
    return value instanceof Throwable failure && failure.getCause() != null
        ? failure + " <- " + describe(failure.getCause())
        : value instanceof Executor ? value.getClass().getName() : String.valueOf(value);
  }

  /** Returns a failure, often of a kind to which futures give a meaning of their own. */
  static Throwable failure(SplittableRandom random) {
    return switch (random.nextInt(8)) {
      case 0 -> new IOException("checked");
      case 1 -> new LinkageError("error");
      case 2 -> new CancellationException("thrown");
      case 3 -> new CancellationException("outer").initCause(new CancellationException("inner"));
      case 4 -> new CompletionException(failure(random));
      case 5 -> new CompletionException("no cause", null);
      case 6 -> new ExecutionException(failure(random));
      default -> new ArithmeticException("unchecked");
    };
  }

  /** Throws even a checked exception from where none is declared. */
  @SuppressWarnings("unchecked")
  static <X extends Throwable> Object raise(Throwable failure) throws X {
    throw (X) failure;
  }
}
