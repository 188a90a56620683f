package dev.pool.internal.queue;

import static dev.pool.internal.sync.Clock.FOREVER;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Entry;
import dev.pool.internal.sync.ThreadLink;
import java.util.concurrent.BlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A user's {@code BlockingQueue}, with the closing and waking that it lacks. Workers wait inside
 * it, as a {@code SynchronousQueue} or {@code DelayQueue} needs, and are woken by interrupt.
 */
public final class UserQueue implements TaskQueue {
  private final BlockingQueue<Runnable> queue;
  private final Chain<ThreadLink> takers = new Chain<>();
  private volatile boolean closed;

  public UserQueue(BlockingQueue<Runnable> queue) {
    this.queue = queue;
  }

  @Override
  public boolean offer(Runnable task, int overdraft) {
    // Look again after adding, since the workers may have ended meanwhile. If the task is gone by
    // then, a worker or shutdownNow has it.
    return !closed && queue.offer(task) && !(closed && queue.remove(task));
  }

  /**
   * Waits for a task; returns null on time-out or after {@link #wakeTakers}.
   *
   * @param patience nanoseconds to wait, or {@link Clock#FOREVER}
   * @param stillWanted asked once the thread can be woken, so that no wake-up is missed
   */
  public @Nullable Runnable take(long patience, BooleanSupplier stillWanted) {
    ThreadLink self = new ThreadLink();
    synchronized (takers) {
      takers.addLast(self);
    }
    try {
      if (!stillWanted.getAsBoolean()) {
        return null;
      }
      return patience == FOREVER ? queue.take() : queue.poll(patience, NANOSECONDS);
    } catch (InterruptedException woken) {
      return null;
    } finally {
      // Under the lock, so that no wake-up can land in the task that follows.
      synchronized (takers) {
        takers.remove(self);
      }
    }
  }

  public void wakeTakers() {
    synchronized (takers) {
      for (ThreadLink taker = takers.first(); taker != null; taker = takers.after(taker)) {
        taker.thread.interrupt();
      }
    }
  }

  public int takerCount() {
    synchronized (takers) {
      return takers.size();
    }
  }

  public int remainingCapacity() {
    return queue.remainingCapacity();
  }

  @Override
  public @Nullable Runnable poll() {
    return queue.poll();
  }

  @Override
  public boolean hasTask() {
    return !queue.isEmpty();
  }

  @Override
  public boolean remove(Runnable task) {
    return queue.remove(task);
  }

  @Override
  public <J extends Entry & Runnable> boolean replace(J old, J heir) {
    throw new UnsupportedOperationException("A user's queue takes no keys.");
  }

  @Override
  public boolean holds(Entry entry) {
    return queue.contains(entry);
  }

  @Override
  public @Nullable Runnable find(Predicate<Runnable> test) {
    for (Runnable task : queue) {
      if (test.test(task)) {
        return task;
      }
    }
    return null;
  }

  @Override
  public @Nullable Candidate nextToEvict() {
    Runnable head = queue.peek();
    return head == null ? null : new Candidate(head, 0, 0);
  }

  @Override
  public int size() {
    return queue.size();
  }

  @Override
  public void close() {
    closed = true;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  /** The capacity is the user's queue's own affair. */
  @Override
  public void setCapacity(int capacity) {}

  @Override
  public long progress() {
    throw needsBuiltInQueue();
  }

  @Override
  public long reserve(int overdraft) {
    throw needsBuiltInQueue();
  }

  @Override
  public void release() {
    throw needsBuiltInQueue();
  }

  @Override
  public void append(Runnable task, boolean intoReservedPlace) {
    throw needsBuiltInQueue();
  }

  private static UnsupportedOperationException needsBuiltInQueue() {
    return new UnsupportedOperationException("Keys, timers and lookouts need a built-in queue.");
  }
}
