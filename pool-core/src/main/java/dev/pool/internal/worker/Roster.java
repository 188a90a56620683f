package dev.pool.internal.worker;

import static dev.pool.internal.sync.BriefLock.FREE;

import dev.pool.internal.sync.BriefLock;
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

  /** No monitor, for which a virtual thread would leave its carrier. */
  private final BriefLock lock = new BriefLock();

  // Written under the lock. Writing the length publishes the entries below it.
  private volatile @Nullable Worker[] byNumber = new Worker[SMALLEST];
  private volatile int length;
  private volatile int size;

  // Guarded by the lock, so that a worker's count is never in both places or in neither.
  private long completedByEnded;
  private final BitSet taken = new BitSet();
  private int lowestUntaken;

  private final FreeWorkers free = new FreeWorkers();

  /** A bit for the id of each thread that has been a worker. */
  private volatile long threadBits;

  /** Makes a worker with the lowest free number, which keeps the roster short. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only under the lock.
  Worker add(@Nullable Runnable first, boolean spare) {
    lock.lock();
    try {
      int number = taken.nextClearBit(lowestUntaken);
      Worker worker = new Worker(number, first, spare, free);
      if (number == byNumber.length) {
        byNumber = Arrays.copyOf(byNumber, 2 * number);
      }
      taken.set(number);
      lowestUntaken = number + 1;
      if (!spare) {
        free.list(worker);
        size++;
      }
      byNumber[number] = worker;
      length = taken.length();
      return worker;
    } finally {
      lock.state = FREE;
    }
  }

  void remove(Worker worker) {
    lock.lock();
    try {
      completedByEnded += worker.completed();
      byNumber[worker.number] = null;
      taken.clear(worker.number);
      lowestUntaken = Math.min(lowestUntaken, worker.number);
      free.remove(worker);
      size = worker.spare ? size : size - 1;
      length = taken.length();
    } finally {
      lock.state = FREE;
    }
  }

  /** Returns how many workers it has, spares aside. Each has been listed as free or seen busy. */
  public int size() {
    return size;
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
  void identify(Worker worker) {
    CURRENT.set(worker);
    long bit = 1L << Thread.currentThread().getId();
    if ((threadBits & bit) == 0) {
      lock.lock();
      threadBits = threadBits | bit;
      lock.state = FREE;
    }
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
    return (int) stream().filter(worker -> !worker.spare && worker.countsAsBusy()).count();
  }

  public long completed() {
    lock.lock();
    try {
      long total = completedByEnded;
      for (int number = 0; number < length; number++) {
        Worker worker = byNumber[number];
        total += worker == null ? 0 : worker.completed();
      }
      return total;
    } finally {
      lock.state = FREE;
    }
  }

  /**
   * Whether a worker other than this thread is about to take a task or go idle, so that a refusal
   * now could be false.
   */
  public boolean anyAboutToMakeRoom(boolean idleHelps) {
    return free.anyAboutToMakeRoom(idleHelps);
  }

  /** Stops waiting for the workers that are free now, until each has run another task. */
  public void ignoreLingering() {
    free.ignoreLingering();
  }

  /** Cancels the futures that users hold of running tasks. */
  public void cancelRunning() {
    stream()
        .map(Worker::job)
        .filter(job -> job != null && !(job instanceof RunnableJob))
        .forEach(job -> job.cancel(true));
  }
}
