package dev.pool.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Entries;
import dev.pool.internal.sync.Entry;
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

  /** A task in its ring. */
  private class Node {
    @Nullable Runnable task;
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

  /** Where a ring begins and ends. It keeps its key, so that removing a task allocates nothing. */
  private final class Anchor extends Node {
    final Integer key;

    Anchor(Integer key) {
      super(null, key, 0);
      this.key = key;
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
      anchor = rings.computeIfAbsent(priority, Anchor::new);
      shortcuts[priority & (SHORTCUTS - 1)] = anchor;
      if (highest == null || priority > highest.priority) {
        highest = anchor;
      }
    }
    return anchor;
  }

  private void forget(Anchor anchor) {
    rings.remove(anchor.key);
    shortcuts[anchor.priority & (SHORTCUTS - 1)] = null;
    if (anchor == highest) {
      highest = rings.isEmpty() ? null : rings.get(rings.lastKey());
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
      Entries.holder(entry, node);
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
      forget((Anchor) node.next);
    }
    if (node.task instanceof Entry entry) {
      Entries.holder(entry, null);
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
    if (task instanceof Entry entry && Entries.holderOf(entry) == null) {
      return false;
    }
    lock();
    try {
      Object place = task instanceof Entry entry ? Entries.holderOf(entry) : nodeOf(task);
      if (place instanceof Node node && node.queue() == this && node.next != node) {
        unlink(node);
        return true;
      }
      return false;
    } finally {
      state = FREE;
    }
  }

  /** An heir of another priority goes to the back of its own ring. */
  @Override
  public <J extends Entry & Runnable> boolean replace(J old, J heir) {
    lock();
    try {
      if (!(Entries.holderOf(old) instanceof Node node && node.queue() == this)) {
        return false;
      }
      if (priorityOf.applyAsInt(heir) == node.priority) {
        node.task = heir;
        Entries.holder(heir, node);
        Entries.holder(old, null);
      } else {
        link(heir);
        unlink(node);
      }
      return true;
    } finally {
      state = FREE;
    }
  }

  @Override
  public boolean holds(Entry entry) {
    lock();
    try {
      return Entries.holderOf(entry) instanceof Node node && node.queue() == this;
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

  /** Searches without allocating. */
  private @Nullable Node nodeOf(Runnable task) {
    Integer key = rings.isEmpty() ? null : rings.firstKey();
    for (; key != null; key = rings.higherKey(key)) {
      for (Node node = requireNonNull(rings.get(key)).next; node.task != null; node = node.next) {
        if (node.task == task) {
          return node;
        }
      }
    }
    return null;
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
    return taken; // Races, and only steers a guess.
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
