package dev.pool.evidence;

import static dev.pool.evidence.Audit.threads;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.ManualClock;
import dev.pool.PoolView;
import dev.pool.QueueOrder;
import dev.pool.RejectionPolicy;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.evidence.Audit.Probe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** As {@link FaultTest}, for the limit of a key, a view's timeout and a manual clock. */
@ExtendWith({Faulting.class, QuietLog.class})
@Timeout(value = 10, unit = MINUTES)
class TaskOptionsFaultTest {
  private static final Duration SOON = Duration.ofMillis(1);
  private static final Duration DAY = Duration.ofDays(1);

  @Test
  void evictingWithinAKey() throws Exception {
    for (QueueOrder order : QueueOrder.values()) {
      for (int limit : new int[] {1, 2}) {
        Faults.explore(
            (faults, audit) -> {
              ThreadPool pool =
                  audit.of(
                      threads(1)
                          .queueOrder(order)
                          .queueCapacityPerKey(limit)
                          .rejectionPolicy(RejectionPolicy.discardOldest())
                          .build());
              PoolView key = pool.forKey("key");
              PoolView urgent = order == QueueOrder.PRIORITY ? key.withPriority(1) : key;
              audit.occupy(pool);
              for (int i = 0; i < limit; i++) {
                audit.task().droppable().give(key::submitCompletable);
              }
              faults.strike(
                  () -> {
                    audit.task().droppable().give(urgent::submitCompletable);
                    audit.task().give(key::submitCompletable);
                  });
            });
      }
    }
  }

  @Test
  void waitingForAKey() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool =
              audit.of(
                  threads(1)
                      .queueCapacityPerKey(1)
                      .rejectionPolicy(
                          rejection -> {
                            audit.openGate();
                            rejection.waitForRoom(DAY);
                          })
                      .build());
          PoolView key = pool.forKey("key");
          audit.occupy(key);
          audit.task().execute(key);
          faults.strike(() -> audit.task().give(key::submitCompletable));
        });
  }

  @Test
  void timingOutInTheQueueAndOnTheWayIn() throws Exception {
    for (int capacity : new int[] {0, 1}) {
      Faults.explore(
          (faults, audit) -> {
            ThreadPool pool =
                audit.of(
                    threads(1)
                        .queueCapacity(capacity)
                        .rejectionPolicy(RejectionPolicy.block(DAY))
                        .build());
            PoolView view = pool.withTimeout(SOON);
            audit.occupy(pool);
            List<Probe> late = new ArrayList<>();
            faults.strike(
                () -> {
                  late.add(audit.task().droppable().give(view::submitCompletable));
                  faults.await(late.get(0)::isOver);
                });
            if (late.get(0).accepted) {
              assertThatThrownBy(late.get(0).future::get).isInstanceOf(ExecutionException.class);
            }
          });
    }
  }

  @Test
  void runningOnTheCallerUnderATimeout() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool =
              audit.of(
                  threads(1)
                      .queueCapacity(0)
                      .rejectionPolicy(RejectionPolicy.callerRuns())
                      .build());
          PoolView view = pool.withTimeout(DAY);
          audit.occupy(pool);
          faults.strike(() -> audit.task().give(view::submitCompletable));
        });
  }

  @Test
  void advancingAClock() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ManualClock clock = new ManualClock();
          ScheduledThreadPool pool = threads(1).clock(clock).buildScheduled();
          audit.of(pool);
          for (int hour = 1; hour <= 2; hour++) {
            int delay = hour;
            audit.task().give(task -> pool.schedule((Runnable) task, delay, HOURS));
          }
          faults.strike(() -> faults.attempt(() -> clock.advance(DAY)));
          clock.advance(DAY);
          pool.shutdown();
        });
  }
}
