package dev.pool.evidence;

import static dev.pool.evidence.Audit.threads;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.PoolBuilder;
import dev.pool.PoolFutureTask;
import dev.pool.PoolListener;
import dev.pool.PoolView;
import dev.pool.QueueOrder;
import dev.pool.RejectionPolicy;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.evidence.Audit.Probe;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each protocol completes or rolls back, whichever of its steps throws. */
@ExtendWith({Faulting.class, QuietLog.class})
@Timeout(value = 10, unit = MINUTES)
class FaultTest {
  /** With these, the next task needs a new segment of the queue. */
  private static final int FILLS_A_SEGMENT = 255;

  private static final Duration SOON = Duration.ofMillis(1);

  private static Function<Probe, Future<?>> submit(PoolView view) {
    return task -> view.submit((Callable<?>) task);
  }

  private static Function<Probe, Future<?>> chain(PoolView view) {
    return view::submitCompletable;
  }

  private static List<Supplier<PoolBuilder>> queues() {
    return List.of(() -> threads(1), () -> threads(1).queueOrder(QueueOrder.PRIORITY));
  }

  @Test
  void startingAndEndingThreads() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(1).coreSize(0).keepAlive(Duration.ZERO).build());
          faults.strike(
              () -> {
                audit.task().execute(pool);
                audit.task().give(submit(pool));
                faults.await(() -> pool.stats().poolSize() == 0);
                faults.attempt(() -> pool.reconfigure(it -> it.maxSize(2).coreSize(2)));
                audit.task().execute(pool);
              });
        });
  }

  @Test
  void admittingWithAllThatSurroundsATask() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool =
              audit.of(
                  threads(1)
                      .queueTimeout(Duration.ofDays(1))
                      .runTimeout(Duration.ofDays(1))
                      .context(() -> () -> () -> {})
                      .decorator(task -> task)
                      .onWaitTime(nanos -> {})
                      .listener(new PoolListener() {})
                      .build());
          faults.strike(
              () -> {
                audit.task().give(chain(pool));
                audit.task().give(submit(pool));
              });
        });
  }

  @Test
  void admittingToAUsersQueue() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(Audit.anyQueue(1).queue(new ArrayBlockingQueue<>(9)).build());
          faults.strike(
              () -> {
                audit.task().execute(pool);
                audit.task().give(submit(pool));
                faults.attempt(pool::shutdown);
              });
        });
  }

  @Test
  void admittingToAFullPool() throws Exception {
    for (RejectionPolicy policy :
        List.of(
            RejectionPolicy.callerRuns(),
            RejectionPolicy.discard(),
            RejectionPolicy.discardOldest())) {
      Faults.explore(
          (faults, audit) -> {
            ThreadPool pool = audit.of(threads(1).queueCapacity(1).rejectionPolicy(policy).build());
            audit.occupy(pool);
            audit.task().droppable().execute(pool);
            faults.strike(
                () -> {
                  audit.task().droppable().give(chain(pool));
                  audit.task().droppable().give(submit(pool));
                });
          });
    }
  }

  @Test
  void waitingForRoom() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          RejectionPolicy openAndWait =
              rejection -> {
                audit.openGate();
                rejection.waitForRoom(Duration.ofDays(1));
              };
          ThreadPool pool =
              audit.of(threads(1).queueCapacity(0).rejectionPolicy(openAndWait).build());
          audit.occupy(pool);
          faults.strike(() -> audit.task().give(submit(pool)));
        });
  }

  @Test
  void completingWithAFailure() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(1).build());
          Watchdog.Body failing =
              () -> {
                throw new IOException();
              };
          audit.occupy(pool);
          audit.task(failing).give(submit(pool));
          audit.task(failing).give(chain(pool));
          audit.task(failing).execute(pool);
          faults.strike(audit::openGate);
        });
  }

  @Test
  void cancelling() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(1).build());
          Probe running = audit.occupy(pool);
          Probe plain = audit.task().droppable().give(submit(pool));
          Probe chained = audit.task().droppable().give(chain(pool));
          Probe overtaken = audit.task().droppable().give(chain(pool));
          faults.strike(
              () -> {
                faults.attempt(() -> plain.future.cancel(false));
                faults.attempt(() -> chained.future.cancel(true));
                faults.attempt(() -> ((CompletableFuture<?>) overtaken.future).complete(null));
                faults.attempt(() -> running.future.cancel(true));
              });
        });
  }

  @Test
  void passingAKeyOn() throws Exception {
    for (Supplier<PoolBuilder> settings : queues()) {
      Faults.explore(
          (faults, audit) -> {
            ThreadPool pool = audit.of(settings.get().build());
            PoolView key = pool.forKey("key");
            audit.occupy(pool);
            Probe leader = audit.task().droppable().give(submit(key));
            audit.task().give(submit(key));
            for (int i = 2; i < FILLS_A_SEGMENT; i++) {
              audit.task().execute(pool);
            }
            faults.strike(
                () -> {
                  faults.attempt(() -> leader.future.cancel(false));
                  audit.task().give(submit(key));
                  audit.task().give(submit(pool.forKey("other")));
                  audit.openGate();
                });
          });
    }
  }

  @Test
  void runningTheBareTasksOfAKey() throws Exception {
    for (boolean othersWait : new boolean[] {false, true}) {
      Faults.explore(
          (faults, audit) -> {
            ThreadPool pool = audit.of(threads(1).build());
            PoolView key = pool.forKey("key");
            audit.occupy(key);
            if (othersWait) {
              audit.task().execute(pool);
            }
            faults.strike(
                () -> {
                  audit.task().execute(key);
                  audit.task().give(submit(key));
                  audit.task().execute(key);
                  audit.task().execute(key);
                  audit.openGate();
                });
          });
    }
  }

  @Test
  void passingDeadlines() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(2).build());
          audit.occupy(pool);
          List<Probe> late = new ArrayList<>();
          pool.reconfigure(settings -> settings.runTimeout(SOON));
          faults.strike(
              () -> {
                late.add(audit.held().give(submit(pool)));
                faults.await(late.get(0)::isOver);
              });
          awaitEnd(late);
        });
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(1).build());
          audit.occupy(pool);
          List<Probe> late = new ArrayList<>();
          pool.reconfigure(settings -> settings.queueTimeout(SOON));
          faults.strike(
              () -> {
                late.add(audit.task().droppable().give(chain(pool)));
                faults.await(late.get(0)::isOver);
              });
          awaitEnd(late);
        });
  }

  /** While the gate is shut, only a deadline can end these. */
  private static void awaitEnd(List<Probe> late) {
    for (Probe probe : late) {
      if (probe.accepted) {
        assertThatThrownBy(probe.future::get).isInstanceOf(ExecutionException.class);
      }
    }
  }

  @Test
  void armingAndFiringTimers() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ScheduledThreadPool pool = audit.of(threads(1).buildScheduled());
          faults.strike(
              () -> {
                audit.task().give(task -> pool.schedule((Runnable) task, 0, DAYS));
                audit.task().give(task -> pool.schedule((Runnable) task, 1, MILLISECONDS));
                Probe last =
                    audit.task().give(task -> pool.schedule((Runnable) task, 1, MILLISECONDS));
                faults.await(last::isOver);
              });
        });
  }

  @Test
  void cancellingTimers() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ScheduledThreadPool pool = audit.of(threads(1).buildScheduled());
          List<Probe> timers = new ArrayList<>();
          for (int i = 0; i < 20; i++) {
            timers.add(
                audit.task().droppable().give(task -> pool.schedule((Runnable) task, 1, DAYS)));
          }
          Probe running = audit.held().give(task -> pool.schedule((Runnable) task, 0, DAYS));
          running.started.await();
          faults.strike(
              () -> {
                faults.attempt(() -> timers.get(0).future.cancel(false));
                faults.attempt(() -> running.future.cancel(true));
                faults.attempt(pool::cancelTimers);
              });
          pool.cancelTimers();
        });
  }

  @Test
  void repeating() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ScheduledThreadPool pool = audit.of(threads(1).buildScheduled());
          Semaphore runs = new Semaphore(0);
          Probe periodic = audit.task(runs::release);
          periodic.repeats = true;
          faults.strike(
              () -> {
                periodic.give(task -> pool.scheduleWithFixedDelay(task, 0, 2, MILLISECONDS));
                faults.await(() -> runs.availablePermits() >= 2);
              });
          if (periodic.accepted) {
            runs.drainPermits();
            runs.acquire(2);
          }
        });
  }

  @Test
  void shuttingDown() throws Exception {
    for (boolean now : new boolean[] {false, true}) {
      Faults.explore(
          (faults, audit) -> {
            ScheduledThreadPool pool = audit.of(threads(1).buildScheduled());
            audit.occupy(pool.forKey("key"));
            audit.task().droppable().give(chain(pool.forKey("key")));
            audit.task().droppable().give(chain(pool));
            Probe periodic = audit.task().droppable();
            periodic.give(task -> pool.scheduleAtFixedRate(task, 1, 1, DAYS)).repeats = true;
            faults.strike(() -> faults.attempt(now ? pool::shutdownNow : pool::shutdown));
          });
    }
  }

  @Test
  void stoppingWithBareTasks() throws Exception {
    for (Supplier<PoolBuilder> settings : queues()) {
      Faults.explore(
          (faults, audit) -> {
            ThreadPool pool = audit.of(settings.get().build());
            audit.occupy(pool);
            audit.task().droppable().execute(pool);
            audit.task().droppable().give(submit(pool));
            audit.task().droppable().execute(pool);
            faults.strike(() -> faults.attempt(pool::shutdownNow));
          });
    }
  }

  @Test
  void waitingForOwnPool() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(2).build());
          CyclicBarrier bothRun = new CyclicBarrier(3);
          for (int i = 0; i < 2; i++) {
            audit
                .task(
                    () -> {
                      bothRun.await();
                      pool.submitCompletable(() -> "child").get();
                    })
                .give(submit(pool));
          }
          faults.strike(bothRun::await);
        });
  }

  @Test
  void runningAUsersFutureOnTheCaller() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool =
              audit.of(
                  threads(1)
                      .queueCapacity(0)
                      .rejectionPolicy(RejectionPolicy.callerRuns())
                      .build());
          audit.occupy(pool);
          Probe probe = audit.task();
          PoolFutureTask<String> own = new PoolFutureTask<>(probe);
          faults.strike(
              () ->
                  probe.give(
                      unused -> {
                        pool.execute(own);
                        return own;
                      }));
        });
  }

  @Test
  void lendingToAFamily() throws Exception {
    Faults.explore(
        (faults, audit) -> {
          ThreadPool pool = audit.of(threads(2).build());
          CyclicBarrier bothRun = new CyclicBarrier(3);
          List<Probe> parents = new ArrayList<>();
          for (int i = 0; i < 2; i++) {
            Watchdog.Body parent =
                () -> {
                  bothRun.await();
                  CompletableFuture.runAsync(() -> {}, pool).join();
                };
            parents.add(audit.task(parent).give(submit(pool)));
          }
          faults.strike(
              () -> {
                bothRun.await();
                faults.await(() -> parents.stream().allMatch(Probe::isOver));
              });
        });
  }
}
