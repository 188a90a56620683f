package dev.pool.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Whether one pool's schedules run, rest while the context is stopped, or have ended with it. */
final class Schedules {
  /** The live trigger tasks, which the pool itself sees only as one-shot timers. */
  private final Set<TriggerTask> triggers = ConcurrentHashMap.newKeySet();

  private final List<Runnable> deferred = new ArrayList<>(); // Guarded by this.
  private volatile boolean paused;
  private volatile boolean ended;

  void add(TriggerTask trigger) {
    triggers.add(trigger);
  }

  void remove(TriggerTask trigger) {
    triggers.remove(trigger);
  }

  void cancelTriggers() {
    triggers.forEach(trigger -> trigger.cancel(false));
  }

  boolean isPaused() {
    return paused;
  }

  boolean hasEnded() {
    return ended;
  }

  void pause() {
    paused = true;
  }

  void resume() {
    paused = false;
    runDeferred();
  }

  void end() {
    ended = true;
    runDeferred();
  }

  /**
   * Keeps an action until the pause is over. Returns false, and keeps nothing, if there is none.
   */
  synchronized boolean defer(Runnable action) {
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
