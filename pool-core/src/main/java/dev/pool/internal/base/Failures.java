package dev.pool.internal.base;

import static java.util.Objects.requireNonNullElse;

import dev.pool.TaskContext;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts failures and takes each to the right handler. No method throws. */
public final class Failures {
  /** The failure that this thread's task is about to throw, if it needs no log line. */
  private static final ThreadLocal<Throwable> HEARD = new ThreadLocal<>();

  /** Keeps {@link #HEARD} untouched until it is used, as a thread's first look allocates. */
  private static volatile boolean anyHeard;

  private final PoolLog log;
  private final @Nullable UncaughtExceptionHandler configured;
  private final UncaughtExceptionHandler logAsTask;
  private final UncaughtExceptionHandler logAsHook;
  private final UncaughtExceptionHandler logAsNoThread;
  private final AtomicLong count = new AtomicLong();
  private volatile @Nullable UncaughtExceptionHandler witness;

  public Failures(PoolLog log, @Nullable UncaughtExceptionHandler configured) {
    this.log = log;
    this.configured = configured;
    logAsTask = this::logUnlessHeard;
    logAsHook = log::hookFailed;
    logAsNoThread = (thread, failure) -> log.noThread(failure);
  }

  public static void skipLog(Throwable failure) {
    anyHeard = true;
    HEARD.set(failure);
  }

  private void logUnlessHeard(Thread thread, Throwable failure) {
    if (!anyHeard || HEARD.get() != failure) {
      log.taskFailed(thread, failure);
    }
  }

  public void witness(Consumer<Throwable> witness) {
    this.witness = (thread, failure) -> witness.accept(failure);
  }

  public void count() {
    count.incrementAndGet();
  }

  public long total() {
    return count.get();
  }

  /** Returns who hears of the failure of a task on this thread. */
  public UncaughtExceptionHandler handlerOf(Thread thread) {
    return handlerOf(thread, logAsTask);
  }

  /** Returns the first that exists of: the pool's handler, the thread's, the JVM's, the log. */
  private UncaughtExceptionHandler handlerOf(Thread thread, UncaughtExceptionHandler log) {
    if (configured != null) {
      return configured;
    }
    UncaughtExceptionHandler own = thread.getUncaughtExceptionHandler();
    if (own != null && own.getClass() != ThreadGroup.class) {
      return own;
    }
    return requireNonNullElse(Thread.getDefaultUncaughtExceptionHandler(), log);
  }

  /** Reports a task's failure on this thread, in whatever context the thread is in. */
  public void report(Throwable failure) {
    reportHere(failure, logAsTask);
  }

  /** The same for the user's code that is no task, such as a listener. */
  public void reportHook(Throwable failure) {
    reportHere(failure, logAsHook);
  }

  public void reportNoThread(Throwable failure) {
    reportHere(failure, logAsNoThread);
  }

  private void reportHere(Throwable failure, UncaughtExceptionHandler log) {
    Thread thread = Thread.currentThread();
    report(handlerOf(thread, log), thread, failure, null);
  }

  public void report(
      UncaughtExceptionHandler handler,
      Thread thread,
      Throwable failure,
      @Nullable TaskContext context) {
    UncaughtExceptionHandler witness = this.witness;
    if (witness != null) {
      tell(witness, thread, failure, null);
    }
    tell(handler, thread, failure, context);
    if (anyHeard) {
      HEARD.remove();
    }
  }

  private void tell(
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
        tell(handler, thread, failure, null);
      }
    }
  }

  /** Interrupts a thread, which may run the user's code if it is in a channel or a subclass. */
  public void interrupt(Thread thread) {
    try {
      thread.interrupt();
    } catch (Throwable failure) {
      reportHook(failure);
    }
  }
}
