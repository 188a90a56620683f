package dev.pool.internal.task;

import dev.pool.internal.sync.BriefLock;
import java.util.Collection;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that one running task has queued, newest first, with those that its finished
 * descendants have left behind. A descendant that still runs has a family of its own.
 */
public final class Family extends BriefLock {
  private static final int SMALL = 64;

  /** Where others find the family of a running task. */
  public interface Holder {
    @Nullable Family family();

    void publish(Family own);
  }

  /** The nearest ancestor that was running when this one began or ended. */
  private @Nullable Family parent;

  /** Read racily: a stale value only sends children through here on their way up. */
  private boolean ended;

  /**
   * Whose family this will be, until its first child has been admitted. Only that thread uses it.
   */
  private @Nullable Holder founder;

  // Guarded by the lock.
  private @Nullable Child newest;
  private int size;
  private int pruneAt = SMALL;

  Family(@Nullable Family ancestor) {
    parent = nearestRunning(ancestor);
  }

  static @Nullable Family nearestRunning(@Nullable Family start) {
    Family family = start;
    while (family != null && family.ended) {
      family = family.parent;
    }
    return family;
  }

  /**
   * Gives a new family its first child. That takes no lock, and is all that a chain's stage does.
   */
  public void foundWith(Child first, Holder worker) {
    newest = first;
    size = 1;
    founder = worker;
  }

  /** Notes a child that has been admitted. It allocates nothing. */
  public void admitted(Child child, Predicate<Runnable> mayWait) {
    Holder worker = founder;
    if (worker == null) {
      add(child, mayWait);
      return;
    }
    founder = null;
    Family other = worker.family();
    if (other == null) {
      worker.publish(this);
    } else {
      parent = other; // A rejection policy has run code meanwhile that queued a task too.
      end(mayWait);
    }
  }

  private void add(Child child, Predicate<Runnable> mayWait) {
    Family heir = this;
    while (heir != null && !heir.tryToAdd(child, mayWait)) {
      heir = heir.parent;
    }
  }

  private boolean tryToAdd(Child child, Predicate<Runnable> mayWait) {
    lock();
    try {
      if (ended) {
        return false;
      }
      if (size >= pruneAt) {
        keepOnly(mayWait);
      }
      child.older = newest;
      newest = child;
      size++;
      return true;
    } finally {
      state = FREE;
    }
  }

  /**
   * Called as its task ends: the nearest running ancestor inherits the children that wait. Returns
   * whether there is one.
   */
  boolean end(Predicate<Runnable> mayWait) {
    Family heir = nearestRunning(parent);
    if (heir == null) {
      // No lock: a child that arrives meanwhile has nobody to go to anyway.
      ended = true;
      parent = null;
      newest = null;
      return false;
    }
    lock();
    Child next = newest;
    ended = true;
    parent = heir;
    newest = null;
    state = FREE;
    while (next != null) {
      Child child = next;
      next = child.older;
      child.older = null;
      if (mayWait.test(child.queued())) {
        heir.add(child, mayWait);
      }
    }
    return true;
  }

  /**
   * Returns the first task that {@code choice} gives for a child, trying the newest first.
   *
   * <p>Both functions run without the lock, since they may block on a key's monitor or a user's
   * queue. A virtual thread would leave its carrier there, and descendants that end could fill
   * every carrier as they spin for the lock.
   */
  public @Nullable Runnable choose(
      Predicate<Runnable> mayWait, Function<Runnable, @Nullable Runnable> choice) {
    Child child = after(null);
    while (child != null && !mayWait.test(child.queued())) {
      child = forgetIfNewest(child);
    }
    for (; child != null; child = after(child)) {
      Runnable chosen = choice.apply(child.queued());
      if (chosen != null) {
        return chosen;
      }
    }
    return null;
  }

  /** Returns the next older child, or for null the newest. One that was pruned still leads on. */
  private @Nullable Child after(@Nullable Child child) {
    lock();
    // After the end, a child's link leads into the family that has inherited it.
    Child next = ended ? null : child == null ? newest : child.older;
    state = FREE;
    return next;
  }

  /** Returns the child that is the newest afterwards. */
  private @Nullable Child forgetIfNewest(Child started) {
    lock();
    Child first = newest; // Read once, since the task's end clears it without the lock.
    if (first == started) {
      first = started.older;
      newest = first;
      size--;
    }
    state = FREE;
    return first;
  }

  public void addAllTo(Collection<Runnable> tasks) {
    lock();
    try {
      for (Child child = newest; child != null; child = child.older) {
        tasks.add(child.queued());
      }
    } finally {
      state = FREE;
    }
  }

  /** Forgets the children that have started. */
  public void prune(Predicate<Runnable> mayWait) {
    lock();
    try {
      keepOnly(mayWait);
    } finally {
      state = FREE;
    }
  }

  private void keepOnly(Predicate<Runnable> mayWait) {
    Child kept = null;
    for (Child child = newest; child != null; child = child.older) {
      if (mayWait.test(child.queued())) {
        kept = child;
        continue;
      }
      size--;
      if (kept == null) {
        newest = child.older;
      } else {
        kept.older = child.older;
      }
    }
    pruneAt = Math.max(SMALL, 2 * size);
  }

  /** Races, and is only a hint. */
  public int size() {
    return size;
  }
}
