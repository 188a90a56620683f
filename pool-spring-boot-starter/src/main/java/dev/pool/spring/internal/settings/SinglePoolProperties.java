package dev.pool.spring.internal.settings;

import dev.pool.Growth;
import dev.pool.QueueOrder;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

// The one list of a pool's settings. Editors complete from it, and Setting finds each one's methods
// in the core by its name. They are applied in this order: a block timeout must follow its policy.
// The defaults that act are the builder's; a test keeps the ones shown here equal to them.
/**
 * The settings of one pool.
 *
 * @param coreSize Threads kept when idle. Defaults to the number of processors with adaptive
 *     growth, and otherwise to max-size if that is set, else 8.
 * @param maxSize Most threads. Defaults to core-size, and at least 1. With adaptive growth it
 *     defaults to 200, or 10000 virtual threads.
 * @param queueCapacity Most waiting tasks: 0 is direct hand-off and -1 is unbounded. A scheduler
 *     counts its live timers, and defaults to 2000000.
 * @param queueCapacityPerKey Most waiting tasks of one key, or -1 for no limit. Beyond it, the
 *     rejection policy acts on that key alone.
 * @param growth When threads above core-size start. With adaptive, the pool finds its own limit
 *     between core-size and max-size. A scheduler defaults to threads-first.
 * @param keepAlive Idle time after which a thread above core-size retires. Needs a unit.
 * @param allowCoreThreadTimeout Whether core threads retire too.
 * @param rejectionPolicy What happens to a task that meets a full pool: abort, caller-runs,
 *     discard, discard-oldest, block, or the name of a RejectionPolicy bean. Discarding a plain
 *     Runnable hangs whoever waits for it behind a wrapper. A Future made elsewhere is never
 *     discarded.
 * @param blockTimeout Longest wait for room under block, and of a keyed task under caller-runs.
 *     Needs a unit.
 * @param queueTimeout How long a task may wait before it is dropped and its future fails. Dropping
 *     a plain Runnable hangs whoever waits for it behind a wrapper. A Future made elsewhere is
 *     never dropped. Needs a unit.
 * @param runTimeout How long a task may run before it is interrupted and its future fails. This
 *     also ends a listener container's loop. Needs a unit.
 * @param stallAfter How long tasks may wait with none starting before a stall is reported. Needs a
 *     unit.
 * @param prestart Whether the core threads start with the pool.
 * @param queueOrder Order in which waiting tasks start.
 * @param threadNamePrefix What precedes a thread's number. Defaults to the pool's name and a dash.
 * @param daemon Whether the threads are daemons. If not set, the application exits once its main
 *     method has returned and its executors are idle.
 * @param threadPriority Priority of the threads, from 1 to 10.
 * @param virtualThreads Whether the threads are virtual, which needs Java 21. All limits still
 *     hold.
 * @param threadFactory Name of a ThreadFactory bean, in place of the name, daemon, priority and
 *     virtual settings.
 * @param uncaughtExceptionHandler Name of the Thread.UncaughtExceptionHandler bean that hears of
 *     failed tasks.
 * @param context What travels with a task from the thread that submits it.
 */
public record SinglePoolProperties(
    Integer coreSize,
    Integer maxSize,
    @DefaultValue("10000") int queueCapacity,
    @DefaultValue("-1") int queueCapacityPerKey,
    @DefaultValue("queue-first") Growth growth,
    @DefaultValue("60s") Duration keepAlive,
    @DefaultValue("false") boolean allowCoreThreadTimeout,
    @DefaultValue("abort") String rejectionPolicy,
    @DefaultValue("30s") Duration blockTimeout,
    Duration queueTimeout,
    Duration runTimeout,
    @DefaultValue("60s") Duration stallAfter,
    @DefaultValue("false") boolean prestart,
    @DefaultValue("fifo") QueueOrder queueOrder,
    @ReachesSchedulers String threadNamePrefix,
    @ReachesSchedulers Boolean daemon,
    @ReachesSchedulers @DefaultValue("5") int threadPriority,
    @ReachesSchedulers @DefaultValue("false") boolean virtualThreads,
    @ReachesSchedulers String threadFactory,
    @ReachesSchedulers String uncaughtExceptionHandler,
    @ReachesSchedulers @DefaultValue("mdc") ContextMode context) {

  /** Schedulers, too, take this setting from {@code pool.defaults}. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.PARAMETER)
  @interface ReachesSchedulers {}
}
