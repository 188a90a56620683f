package dev.pool.internal.lending;

import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.queue.UserQueue;
import dev.pool.internal.sync.Entries;
import dev.pool.internal.sync.Entry;
import dev.pool.internal.task.Child;
import dev.pool.internal.task.Envelopes;
import dev.pool.internal.task.Family;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Notes which running task has queued which other. */
public final class Families {
  private final Roster roster;
  private final TaskQueue queue;
  private final Envelopes envelopes;
  private final Runnable onChild;

  private final boolean builtInQueue;

  @SuppressWarnings("UnnecessaryLambda") // Made once, since noting a child must not allocate.
  final Predicate<Runnable> mayWait = this::mayWait;

  public Families(Roster roster, TaskQueue queue, Envelopes envelopes, Runnable onChild) {
    this.roster = roster;
    this.queue = queue;
    this.envelopes = envelopes;
    this.onChild = onChild;
    this.builtInQueue = !(queue instanceof UserQueue);
  }

  /** Prepares the note for a task that is about to be admitted, if a task of this pool gives it. */
  public @Nullable Child childFor(Runnable task) {
    Worker parent = roster.current();
    if (parent == null) {
      return null;
    }
    Family known = parent.family();
    Family family = known == null ? parent.newFamily() : known;
    // A user's queue has to see the very tasks that the user gave, but those of stages are the
    // JDK's.
    boolean wraps = builtInQueue || task instanceof AsynchronousCompletionTask;
    Child child = new Child(task, family, !envelopes.noteFamily(task, family) && wraps);
    if (known == null) {
      family.foundWith(child, parent);
    }
    return child;
  }

  /** Called once that task has been admitted. */
  public void admitted(@Nullable Child child) {
    if (child != null) {
      child.family.admitted(child, mayWait);
      onChild.run();
    }
  }

  void taskEnded(Worker worker) {
    if (worker.endFamily(mayWait)) {
      onChild.run();
    }
  }

  /** Of a bare task in a user's queue that is not known. */
  private boolean mayWait(Runnable queued) {
    if (queued instanceof Job<?> job) {
      return Tasks.isWaiting(job);
    }
    if (queued instanceof Child child) {
      return builtInQueue ? Entries.holderOf(child) != null : !child.hasStarted();
    }
    return true;
  }

  /** The same for certain, which for that bare task takes a search. */
  boolean stillWaits(Runnable queued) {
    return queued instanceof Entry ? mayWait(queued) : queue.find(task -> task == queued) != null;
  }

  /** Lets go of the children that have started, if they are most of the family. */
  void prune(Family family) {
    if (family.size() <= 2 * queue.size()) {
      return;
    }
    if (builtInQueue) {
      family.prune(mayWait);
      return;
    }
    Set<Runnable> gone = Collections.newSetFromMap(new IdentityHashMap<>());
    family.addAllTo(gone);
    queue.find(task -> gone.remove(task) && gone.isEmpty());
    family.prune(task -> !gone.contains(task));
  }
}
