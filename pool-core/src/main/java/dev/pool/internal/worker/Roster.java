package dev.pool.internal.worker;

import dev.pool.internal.task.Family;
import dev.pool.internal.task.RunnableJob;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live workers, spares included, by number. Only adding and listing them allocates. */
public final class Roster {
  private static final int SMALLEST = 8;
  private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

  // Written under this object's lock. Writing the length publishes the entries below it.
  private volatile @Nullable Worker[] byNumber = new Worker[SMALLEST];
  private volatile int length;

  // Guarded by this, so that a worker's count is never in both places or in neither.
  private long completedByEnded;
  private final BitSet taken = new BitSet();

  /**
   * A bit for the id of each thread that has been a worker. Each reads only its own, so it may
   * race.
   */
  private long threadBits;

  /** Makes a worker with the lowest free number, which keeps the roster short. */
  synchronized Worker add(@Nullable Runnable first, boolean spare) {
    int number = taken.nextClearBit(0);
    Worker worker = new Worker(number, first, spare);
    if (number == byNumber.length) {
      byNumber = Arrays.copyOf(byNumber, 2 * number);
    }
    taken.set(number);
    byNumber[number] = worker;
    length = taken.length();
    return worker;
  }

  synchronized void remove(Worker worker) {
    completedByEnded += worker.completed();
    byNumber[worker.number] = null;
    taken.clear(worker.number);
    length = taken.length();
  }

  /** Every worker's number is below this. */
  int length() {
    return length;
  }

  @Nullable Worker get(int number) {
    return number < length ? byNumber[number] : null;
  }

  public Stream<Worker> stream() {
    return IntStream.range(0, length).mapToObj(this::get).filter(Objects::nonNull);
  }

  public @Nullable Thread threadOf(int number) {
    Worker worker = get(number);
    return worker == null ? null : worker.thread();
  }

  /** Says which worker the current thread is. */
  synchronized void identify(Worker worker) {
    CURRENT.set(worker);
    threadBits |= 1L << Thread.currentThread().getId();
  }

  static void forgetIdentity() {
    CURRENT.remove();
  }

  /** Returns the worker of this pool that is the current thread, if any. */
  public @Nullable Worker current() {
    if ((threadBits & 1L << Thread.currentThread().getId()) == 0) {
      return null; // Every submission asks, and this is quicker than a thread-local.
    }
    Worker worker = CURRENT.get();
    return worker != null && get(worker.number) == worker ? worker : null;
  }

  /** Whether any running task has children or waits for the pool. */
  public boolean anyEntangled() {
    for (int number = 0; number < length; number++) {
      Worker worker = get(number);
      Family family = worker == null ? null : worker.family();
      if ((family != null && family.size() > 0)
          || (worker != null && worker.nestedWait() != null)) {
        return true;
      }
    }
    return false;
  }

  public int active() {
    return (int) stream().filter(worker -> !worker.spare && worker.isBusy()).count();
  }

  public synchronized long completed() {
    return completedByEnded + stream().mapToLong(Worker::completed).sum();
  }

  /**
   * Whether a worker other than this thread is about to take a task or go idle, so that a refusal
   * now could be false. Looks at no more than {@code most} workers.
   */
  public boolean anyAboutToMakeRoom(int most, boolean idleHelps) {
    for (int number = 0; number < Math.min(most, length); number++) {
      Worker worker = get(number);
      if (worker != null && (worker.berth.idle ? idleHelps : isBetweenTasks(worker))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBetweenTasks(Worker worker) {
    return !worker.isBusy()
        && !worker.spare
        && worker.thread() != Thread.currentThread()
        && worker.overstayedPhase != worker.phase();
  }

  /** Stops waiting for the workers that are free now, until each has run another task. */
  public void ignoreLingering() {
    stream()
        .filter(worker -> !worker.berth.idle && isBetweenTasks(worker))
        .forEach(worker -> worker.overstayedPhase = worker.phase());
  }

  /** Cancels the futures that users hold of running tasks. */
  public void cancelRunning() {
    stream()
        .map(Worker::job)
        .filter(job -> job != null && !(job instanceof RunnableJob))
        .forEach(job -> job.cancel(true));
  }
}
