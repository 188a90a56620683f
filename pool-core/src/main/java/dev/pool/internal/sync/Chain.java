package dev.pool.internal.sync;

import org.jspecify.annotations.Nullable;

/** A list whose items carry its links, so that no operation allocates. Not thread-safe. */
public final class Chain<L extends Chain.Link> {
  /** An item, which can be in one chain at a time. */
  public abstract static class Link {
    /** The first item's is the last. Null outside a chain. */
    private @Nullable Link previous;

    private @Nullable Link next;

    public final boolean isLinked() {
      return previous != null;
    }
  }

  private @Nullable Link first;
  private int size;

  public int size() {
    return size;
  }

  @SuppressWarnings("unchecked")
  public @Nullable L first() {
    return (L) first;
  }

  @SuppressWarnings("unchecked")
  public @Nullable L after(L item) {
    return (L) ((Link) item).next;
  }

  @SuppressWarnings("unchecked")
  public @Nullable L last() {
    return first == null ? null : (L) first.previous;
  }

  public void addFirst(L item) {
    Link link = item;
    link.next = first;
    link.previous = first == null ? link : first.previous;
    if (first != null) {
      first.previous = link;
    }
    first = link;
    size++;
  }

  public void addLast(L item) {
    Link link = item;
    Link head = first;
    if (head == null || head.previous == null) {
      addFirst(item);
      return;
    }
    link.previous = head.previous;
    head.previous.next = link;
    head.previous = link;
    size++;
  }

  /** Removes an item that is in this chain or in none, and returns whether it was here. */
  public boolean remove(L item) {
    Link link = item;
    Link previous = link.previous;
    if (previous == null) {
      return false;
    }
    if (link == first) {
      first = link.next;
    } else {
      previous.next = link.next;
    }
    Link following = link.next == null ? first : link.next;
    if (following != null) {
      following.previous = previous;
    }
    link.previous = null;
    link.next = null;
    size--;
    return true;
  }

  public @Nullable L poll() {
    L item = first();
    return item != null && remove(item) ? item : null;
  }
}
