package dev.pool.spring.test;

import static java.util.stream.Collectors.joining;

import dev.pool.FrameworkAccess;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.spring.PoolScheduler;
import dev.pool.spring.internal.managed.ManagedPool;
import dev.pool.spring.internal.managed.ManagedPools;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationContext;

/** Remembers how the first test found the pools, and puts them back so after each test. */
final class FreshStart {
  private static final Log log = LogFactory.getLog(FreshStart.class);

  /** How long the tasks that a test has left behind may take. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final ApplicationContext context;
  private final TestSupervisor supervisor;
  private final Instant start;

  // Guarded by this.
  private final Map<ThreadPool, PoolSettings> settings = new HashMap<>();
  private final Map<PoolScheduler, Clock> clocks = new HashMap<>();
  private final Set<Future<?>> firstTimers = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean remembered;

  FreshStart(ApplicationContext context, TestSupervisor supervisor) {
    this.context = context;
    this.supervisor = supervisor;
    this.start = supervisor.clock().instant();
  }

  synchronized void remember() throws InterruptedException {
    if (remembered) {
      return;
    }
    remembered = true;
    // The tasks of the start-up may still be setting the application's timers.
    FrameworkAccess.awaitIdle(supervisor.pools(), PATIENCE);
    supervisor.endStartUp();
    supervisor.pools().forEach(pool -> settings.put(pool, pool.settings()));
    for (PoolScheduler scheduler : context.getBeansOfType(PoolScheduler.class).values()) {
      clocks.put(scheduler, scheduler.getClock());
    }
    firstTimers.addAll(pendingTimers());
  }

  /** Returns false if the pools cannot serve another test; they are shut down then. */
  synchronized boolean restore() throws InterruptedException {
    List<ThreadPool> pools = supervisor.pools();
    if (pools.stream().anyMatch(ThreadPool::isShutdown) || !endTasksAndTimers(pools)) {
      pools.forEach(ThreadPool::shutdownNow);
      return false;
    }
    supervisor.takeFailures().stream()
        .filter(failure -> !failure.reported())
        .forEach(
            failure ->
                log.warn(
                    "The test left an unread failure in pool '%s'.".formatted(failure.pool()),
                    failure.cause()));
    managedPools().forEach(this::restoreSettings);
    FrameworkAccess.setInstant(supervisor.clock(), start);
    clocks.forEach(
        (scheduler, clock) -> {
          if (!clock.equals(scheduler.getClock())) {
            scheduler.setClock(clock);
          }
        });
    supervisor.standingTimers().forEach(StandingTimer::startOver);
    return true;
  }

  private boolean endTasksAndTimers(List<ThreadPool> pools) throws InterruptedException {
    // Timers go first, as a task may be waiting for one, and last, as a task may have set one.
    cancelTimers();
    if (!FrameworkAccess.awaitIdle(pools, PATIENCE)) {
      log.warn(
          "The test left tasks that do not end, so the next test gets a new context.\n"
              + pools.stream().map(FrameworkAccess::stallReport).collect(joining()));
      return false;
    }
    cancelTimers();
    return true;
  }

  /** Spares only what the start-up set on a bean's {@code threadPool()}, which we cannot repeat. */
  @SuppressWarnings("CollectionUndefinedEquality") // The set compares by identity.
  private void cancelTimers() {
    supervisor.standingTimers().forEach(StandingTimer::suspend);
    managedPools().forEach(pool -> pool.schedules().cancelTriggers());
    pendingTimers().stream()
        .filter(timer -> !firstTimers.contains(timer))
        .forEach(timer -> timer.cancel(false));
  }

  private void restoreSettings(ManagedPool managed) {
    ThreadPool pool = managed.get();
    if (!pool.settings().equals(settings.get(pool))) {
      PoolBuilder configured = managed.newBuilder();
      pool.reconfigure(live -> FrameworkAccess.adopt(live, configured));
    }
    managed.schedules().resume();
  }

  private List<ManagedPool> managedPools() {
    return context.getBeansOfType(ManagedPools.class).values().stream()
        .map(ManagedPools::all)
        .flatMap(Collection::stream)
        .toList();
  }

  private List<ScheduledFuture<?>> pendingTimers() {
    return supervisor.pools().stream()
        .filter(ScheduledThreadPool.class::isInstance)
        .flatMap(pool -> FrameworkAccess.pendingTimers((ScheduledThreadPool) pool).stream())
        .toList();
  }
}
