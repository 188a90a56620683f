package dev.pool.internal.queue;

import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The priority queue: one ring of tasks for each priority in use, all under one lock. An operation
 * costs at most the logarithm of the number of distinct priorities, whatever the number of tasks.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // The count is written only under the lock.
public final class PriorityTaskQueue extends BriefLock implements TaskQueue {
  private static final int SHORTCUTS = 1024;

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

  /** Anchors by the low bits of their priority, which spares most tasks the search of the tree. */
  private final @Nullable Node[] shortcuts = new Node[SHORTCUTS];

  private @Nullable Node highest;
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
  public boolean offer(Runnable task, int overdraft) {
    lock();
    try {
      if (!admits(overdraft)) {
        return false;
      }
      link(task);
      return true;
    } finally {
      state = FREE;
    }
  }

  @Override
  public long reserve(int overdraft) {
    lock();
    try {
      if (!admits(overdraft)) {
        return REFUSED;
      }
      reserved++;
      return tickets++;
    } finally {
      state = FREE;
    }
  }

  @Override
  public void release() {
    lock();
    try {
      reserved--;
    } finally {
      state = FREE;
    }
  }

  @Override
  public void append(Runnable task, boolean intoReservedPlace) {
    lock();
    try {
      link(task);
      if (intoReservedPlace) {
        reserved--;
      }
    } finally {
      state = FREE;
    }
  }

  private Node anchorOf(int priority) {
    Node anchor = shortcuts[priority & (SHORTCUTS - 1)];
    if (anchor == null || anchor.priority != priority) {
      anchor = rings.computeIfAbsent(priority, unused -> new Node(null, priority, 0));
      shortcuts[priority & (SHORTCUTS - 1)] = anchor;
      if (highest == null || priority > highest.priority) {
        highest = anchor;
      }
    }
    return anchor;
  }

  private void forget(Node anchor) {
    rings.remove(anchor.priority);
    shortcuts[anchor.priority & (SHORTCUTS - 1)] = null;
    if (anchor == highest) {
      highest = rings.isEmpty() ? null : rings.lastEntry().getValue();
    }
  }

  private void link(Runnable task) {
    Node node = new Node(task, priorityOf.applyAsInt(task), tickets++);
    Node anchor = anchorOf(node.priority);
    node.next = anchor;
    node.previous = anchor.previous;
    anchor.previous.next = node;
    anchor.previous = node;
    if (task instanceof Entry entry) {
      entry.place = node;
    }
    tasks++;
  }

  @Override
  public @Nullable Runnable poll() {
    if (!hasTask()) {
      return null;
    }
    lock();
    try {
      if (highest == null) {
        return null;
      }
      Node node = highest.next;
      unlink(node);
      taken++;
      return node.task;
    } finally {
      state = FREE;
    }
  }

  private void unlink(Node node) {
    node.previous.next = node.next;
    node.next.previous = node.previous;
    if (node.next == node.previous) {
      forget(node.next);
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
  public boolean remove(Runnable task) {
    if (task instanceof Entry entry && entry.place == null) {
      return false;
    }
    lock();
    try {
      Object place = task instanceof Entry entry ? entry.place : scan(found -> found == task);
      if (place instanceof Node node && node.queue() == this && node.next != node) {
        unlink(node);
        return true;
      }
      return false;
    } finally {
      state = FREE;
    }
  }

  @Override
  public boolean holds(Entry entry) {
    lock();
    try {
      return entry.place instanceof Node node && node.queue() == this;
    } finally {
      state = FREE;
    }
  }

  @Override
  public @Nullable Runnable find(Predicate<Runnable> test) {
    lock();
    try {
      Node node = scan(test);
      return node == null ? null : node.task;
    } finally {
      state = FREE;
    }
  }

  @Override
  public @Nullable Candidate nextToEvict() {
    lock();
    try {
      Node node = scan(any -> true);
      return node == null || node.task == null
          ? null
          : new Candidate(node.task, node.priority, node.ticket);
    } finally {
      state = FREE;
    }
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
  public int size() {
    lock();
    try {
      return tasks + reserved;
    } finally {
      state = FREE;
    }
  }

  @Override
  public long progress() {
    return taken;
  }

  @Override
  public void setCapacity(int capacity) {
    lock();
    try {
      this.capacity = capacity;
    } finally {
      state = FREE;
    }
  }

  @Override
  public void close() {
    lock();
    try {
      closed = true;
    } finally {
      state = FREE;
    }
  }

  @Override
  public boolean isClosed() {
    return closed;
  }
}
