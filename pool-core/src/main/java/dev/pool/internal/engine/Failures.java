package dev.pool.internal.engine;

import dev.pool.TaskContext;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts failures and takes each to the right handler. Reporting never throws. */
final class Failures {
  private final PoolLog log;
  private final @Nullable UncaughtExceptionHandler configured;
  private final LongAdder count = new LongAdder();

  Failures(PoolLog log, @Nullable UncaughtExceptionHandler configured) {
    this.log = log;
    this.configured = configured;
  }

  void count() {
    count.increment();
  }

  long total() {
    return count.sum();
  }

  /** Runs the user's code and reports what it throws. */
  void guard(Runnable hook) {
    try {
      hook.run();
    } catch (Throwable failure) {
      report(failure);
    }
  }

  /** Returns the first that exists of: the pool's handler, the thread's, the JVM's, the log. */
  UncaughtExceptionHandler handlerOf(Thread thread) {
    if (configured != null) {
      return configured;
    }
    UncaughtExceptionHandler own = thread.getUncaughtExceptionHandler();
    if (own != null && own.getClass() != ThreadGroup.class) {
      return own;
    }
    UncaughtExceptionHandler fallback = Thread.getDefaultUncaughtExceptionHandler();
    return fallback != null ? fallback : log::taskFailed;
  }

  /** Reports a failure on this thread, in whatever context the thread is in. */
  void report(Throwable failure) {
    Thread thread = Thread.currentThread();
    report(handlerOf(thread), thread, failure, null);
  }

  void report(
      UncaughtExceptionHandler handler,
      Thread thread,
      Throwable failure,
      @Nullable TaskContext context) {
    boolean told = false;
    try (TaskContext.Scope unused = context == null ? null : context.enter()) {
      told = true;
      handler.uncaughtException(thread, failure);
    } catch (Throwable second) {
      if (told) {
        log.handlerFailed(thread, failure, second);
      } else {
        report(handler, thread, failure, null);
      }
    }
  }
}
