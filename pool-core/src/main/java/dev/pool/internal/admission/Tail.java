package dev.pool.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.base.Config;
import org.jspecify.annotations.Nullable;

/**
 * The bare tasks at the end of a key's line, behind all its members. Each holds a reserved place.
 * Nobody can cancel them, so they need no job: the worker that has the key runs them as they are.
 * Whoever has to look at them, or join behind them, makes them members first.
 *
 * <p>They lie in linked blocks, so that a line that was long once keeps no memory.
 */
final class Tail {
  private static final int FIRST_BLOCK = 8;
  private static final int LARGEST_BLOCK = 128;

  private static final class Block {
    final @Nullable Runnable[] tasks;
    final long[] tickets;
    @Nullable Block next;

    Block(int size) {
      tasks = new Runnable[size];
      tickets = new long[size];
    }
  }

  /** Settings under which a task needs no envelope. */
  final Config config;

  private Block first = new Block(FIRST_BLOCK);
  private Block last = first;
  private int from;
  private int to;

  Tail(Config config) {
    this.config = config;
  }

  boolean isEmpty() {
    return from == to && first == last;
  }

  /** Allocates what the next {@link #add} needs. */
  void makeRoom() {
    if (isEmpty()) {
      from = 0;
      to = 0;
    } else if (to == last.tasks.length) {
      Block block = new Block(Math.min(2 * to, LARGEST_BLOCK));
      last.next = block;
      last = block;
      to = 0;
    }
  }

  void add(Runnable task, long ticket) {
    last.tasks[to] = task;
    last.tickets[to++] = ticket;
  }

  Runnable firstTask() {
    return requireNonNull(first.tasks[from]);
  }

  long firstTicket() {
    return first.tickets[from];
  }

  Runnable poll() {
    Runnable task = firstTask();
    first.tasks[from++] = null;
    if (from == first.tasks.length && first.next != null) {
      first = first.next;
      from = 0;
    }
    return task;
  }
}
