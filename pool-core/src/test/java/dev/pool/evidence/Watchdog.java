package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Runs a scenario so that a failure names it, and a hang also shows every thread. */
final class Watchdog {
  static final long PATIENCE_SECONDS = Long.getLong("hang.seconds", 60);

  /** Test code that may throw. */
  interface Body {
    void run() throws Exception;
  }

  private Watchdog() {}

  static void run(Supplier<String> scenario, Body body) throws InterruptedException {
    FutureTask<Void> outcome = start("scenario", body);
    try {
      outcome.get(PATIENCE_SECONDS, SECONDS);
    } catch (ExecutionException e) {
      throw new AssertionError(e.getCause() + "\nin " + scenario.get(), e.getCause());
    } catch (TimeoutException e) {
      // The stacks first: describing a deadlocked pool can change what they show.
      String threads = threadDump();
      throw new AssertionError("Hung in " + scenario.get() + "\n" + threads, e);
    }
  }

  /** Runs the body on a daemon thread, which cannot keep a failed build from ending. */
  static FutureTask<Void> start(String name, Body body) {
    return start(task -> new Thread(task, name), body);
  }

  static FutureTask<Void> start(ThreadFactory threads, Body body) {
    FutureTask<Void> outcome =
        new FutureTask<>(
            () -> {
              body.run();
              return null;
            });
    Thread thread = threads.newThread(outcome);
    thread.setDaemon(true);
    thread.start();
    return outcome;
  }

  private static String threadDump() {
    StringBuilder dump = new StringBuilder();
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              dump.append("\n").append(thread.getName()).append(" ").append(thread.getState());
              for (StackTraceElement frame : stack) {
                dump.append("\n    ").append(frame);
              }
            });
    return dump.toString();
  }
}
