package dev.pool.spring.internal.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** Whether one pool's schedules run, rest while the context is stopped, or have ended with it. */
public final class Schedules {
  /** The live trigger tasks, which the pool itself sees only as one-shot timers. */
  private final Set<Future<?>> triggers = ConcurrentHashMap.newKeySet();

  private final List<Runnable> deferred = new ArrayList<>(); // Guarded by this.
  private volatile boolean paused;
  private volatile boolean ended;

  void add(Future<?> trigger) {
    triggers.add(trigger);
  }

  @SuppressWarnings("CollectionUndefinedEquality") // A trigger task equals only itself.
  void remove(Future<?> trigger) {
    triggers.remove(trigger);
  }

  public void cancelTriggers() {
    triggers.forEach(trigger -> trigger.cancel(false));
  }

  public boolean isPaused() {
    return paused;
  }

  public boolean hasEnded() {
    return ended;
  }

  public void pause() {
    paused = true;
  }

  public void resume() {
    paused = false;
    runDeferred();
  }

  public void end() {
    ended = true;
    runDeferred();
  }

  /**
   * Keeps an action until the pause is over. Returns false, and keeps nothing, if there is none.
   */
  public synchronized boolean defer(Runnable action) {
    // A pause ends before the list is taken, so the action is either in that list or not kept.
    return paused && !ended && deferred.add(action);
  }

  private void runDeferred() {
    List<Runnable> actions;
    synchronized (this) {
      actions = List.copyOf(deferred);
      deferred.clear();
    }
    actions.forEach(Runnable::run);
  }
}
