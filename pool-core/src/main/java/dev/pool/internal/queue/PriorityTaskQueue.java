package dev.pool.internal.queue;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The priority queue: one ring of tasks for each priority in use, all under one lock. An operation
 * costs the logarithm of the number of distinct priorities, whatever the number of tasks.
 */
public final class PriorityTaskQueue implements TaskQueue {
  /** A task in its ring, or, without a task, the ring's anchor. */
  private final class Node {
    final @Nullable Runnable task;
    final int priority;
    final long ticket;
    Node previous = this;
    Node next = this;

    Node(@Nullable Runnable task, int priority, long ticket) {
      this.task = task;
      this.priority = priority;
      this.ticket = ticket;
    }

    PriorityTaskQueue queue() {
      return PriorityTaskQueue.this;
    }
  }

  private final ToIntFunction<Runnable> priorityOf;
  private final TreeMap<Integer, Node> rings = new TreeMap<>();
  private volatile int tasks;
  private volatile boolean closed;
  private int capacity;
  private int reserved;
  private long tickets;
  private long taken;

  public PriorityTaskQueue(int capacity, ToIntFunction<Runnable> priorityOf) {
    this.capacity = capacity;
    this.priorityOf = priorityOf;
  }

  private boolean admits(int overdraft) {
    return !closed && (capacity == UNBOUNDED || tasks + reserved - overdraft < capacity);
  }

  @Override
  public synchronized boolean offer(Runnable task, int overdraft) {
    if (!admits(overdraft)) {
      return false;
    }
    append(task, false);
    return true;
  }

  @Override
  public synchronized long reserve(int overdraft) {
    if (!admits(overdraft)) {
      return REFUSED;
    }
    reserved++;
    return tickets++;
  }

  @Override
  public synchronized void release() {
    reserved--;
  }

  @Override
  public synchronized void append(Runnable task, boolean intoReservedPlace) {
    Node node = new Node(task, priorityOf.applyAsInt(task), tickets++);
    Node anchor = rings.get(node.priority);
    if (anchor == null) {
      anchor = new Node(null, node.priority, 0);
      rings.put(node.priority, anchor);
    }
    node.next = anchor;
    node.previous = anchor.previous;
    anchor.previous.next = node;
    anchor.previous = node;
    if (task instanceof Entry entry) {
      entry.place = node;
    }
    if (intoReservedPlace) {
      reserved--;
    }
    tasks++;
  }

  @Override
  public @Nullable Runnable poll() {
    if (!hasTask()) {
      return null;
    }
    synchronized (this) {
      Map.Entry<Integer, Node> highest = rings.lastEntry();
      if (highest == null) {
        return null;
      }
      Node node = highest.getValue().next;
      unlink(node);
      taken++;
      return node.task;
    }
  }

  private synchronized void unlink(Node node) {
    node.previous.next = node.next;
    node.next.previous = node.previous;
    if (node.next == node.previous) {
      rings.remove(node.priority);
    }
    if (node.task instanceof Entry entry) {
      entry.place = null;
    }
    node.next = node;
    tasks--;
  }

  @Override
  public boolean hasTask() {
    return tasks > 0;
  }

  @Override
  public synchronized boolean remove(Runnable task) {
    Object place = task instanceof Entry entry ? entry.place : scan(found -> found == task);
    if (place instanceof Node node && node.queue() == this && node.next != node) {
      unlink(node);
      return true;
    }
    return false;
  }

  @Override
  public synchronized boolean holds(Entry entry) {
    return entry.place instanceof Node node && node.queue() == this;
  }

  @Override
  public synchronized @Nullable Runnable find(Predicate<Runnable> test) {
    Node node = scan(test);
    return node == null ? null : node.task;
  }

  @Override
  public synchronized @Nullable Candidate nextToEvict() {
    Node node = scan(any -> true);
    return node == null || node.task == null
        ? null
        : new Candidate(node.task, node.priority, node.ticket);
  }

  /** Searches in eviction order. */
  private @Nullable Node scan(Predicate<Runnable> test) {
    for (Node anchor : rings.values()) {
      for (Node node = anchor.next; node.task != null; node = node.next) {
        if (test.test(node.task)) {
          return node;
        }
      }
    }
    return null;
  }

  @Override
  public synchronized int size() {
    return tasks + reserved;
  }

  @Override
  public synchronized long progress() {
    return taken;
  }

  @Override
  public synchronized void setCapacity(int capacity) {
    this.capacity = capacity;
  }

  @Override
  public synchronized void close() {
    closed = true;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }
}
