package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.PoolFutureTask;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;

/** Random calls on a lone future, also from inside its own task and its {@code done}. */
final class FutureScript {
  /** A future with its protected methods opened. */
  private interface Subject extends RunnableFuture<String> {
    void set(String result);

    void setException(Throwable failure);

    boolean runAndReset();
  }

  private final SplittableRandom random;
  private final List<String> transcript = new ArrayList<>();
  private Subject future;

  private FutureScript(long seed) {
    random = new SplittableRandom(seed);
  }

  static List<String> playOnFutureTask(long seed) {
    FutureScript script = new FutureScript(seed);
    return script.play(script.new Theirs());
  }

  static List<String> playOnPoolFutureTask(long seed) {
    FutureScript script = new FutureScript(seed);
    return script.play(script.new Ours());
  }

  /** Says, without waiting, what a caller of {@code get} would find. */
  static String outcome(Future<?> future) {
    try {
      return String.valueOf(future.get(0, NANOSECONDS));
    } catch (ExecutionException e) {
      return "failed with " + e.getCause();
    } catch (Exception e) {
      return e.getClass().getSimpleName();
    }
  }

  private List<String> play(Subject subject) {
    future = subject;
    for (int calls = 0; calls < 8; calls++) {
      call("outside");
    }
    return transcript;
  }

  private String compute() throws IOException {
    transcript.add("the task runs");
    for (int calls = random.nextInt(3); calls > 0; calls--) {
      call("in the task");
    }
    return switch (random.nextInt(5)) {
      case 0 -> throw new IOException("checked");
      case 1 -> throw new LinkageError("error");
      case 2 -> null;
      default -> "computed";
    };
  }

  private void call(String where) {
    int choice = random.nextInt(12);
    Object result = "";
    switch (choice) {
      case 0, 1 -> future.run();
      case 2, 3, 4 -> result = future.runAndReset();
      case 5 -> result = future.cancel(false);
      case 6 -> result = future.cancel(true);
      case 7 -> future.set("set");
      case 8 -> future.setException(new IllegalStateException("set"));
      case 9 -> {
        Thread.currentThread().interrupt();
        result = outcome(future);
      }
      default -> result = outcome(future);
    }
    transcript.add(
        "call %d %s: %s, done %b, cancelled %b, interrupted %b"
            .formatted(
                choice,
                where,
                result,
                future.isDone(),
                future.isCancelled(),
                Thread.interrupted()));
  }

  private final class Theirs extends FutureTask<String> implements Subject {
    Theirs() {
      super(FutureScript.this::compute);
    }

    @Override
    public void set(String result) {
      super.set(result);
    }

    @Override
    public void setException(Throwable failure) {
      super.setException(failure);
    }

    @Override
    public boolean runAndReset() {
      return super.runAndReset();
    }

    @Override
    protected void done() {
      call("in done");
    }
  }

  private final class Ours extends PoolFutureTask<String> implements Subject {
    Ours() {
      super(FutureScript.this::compute);
    }

    @Override
    public void set(String result) {
      super.set(result);
    }

    @Override
    public void setException(Throwable failure) {
      super.setException(failure);
    }

    @Override
    public boolean runAndReset() {
      return super.runAndReset();
    }

    @Override
    protected void done() {
      call("in done");
    }
  }
}
