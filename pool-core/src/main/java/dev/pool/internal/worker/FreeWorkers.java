package dev.pool.internal.worker;

import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Chain;

/**
 * Knows whether any worker is about to make room, without a look at every worker and without a
 * counter that all of them write for each task.
 *
 * <p>A worker starts on a list of those that may be free. A caller who meets a full pool goes
 * through that list, and strikes off each worker that is busy or idle. Only a worker that has been
 * struck off reports its next change, and is back on the list. So each look is paid for by a task
 * that has ended, and a pool that stays full answers with one read. Nothing here allocates.
 */
final class FreeWorkers extends BriefLock {
  /** What the list takes a worker to be doing. */
  enum Standing {
    LISTED,
    BUSY,
    IDLE,
    /** Free for so long that nobody waits for it, until it has run another task or goes idle. */
    LINGERING,
    ENDED
  }

  /** A worker's place on the list. */
  static final class Listing extends Chain.Link {
    private final Worker worker;

    Listing(Worker worker) {
      this.worker = worker;
    }
  }

  // Written under the lock.
  private final Chain<Listing> listed = new Chain<>();
  private int idle;
  private volatile boolean allBusy = true;

  /** Lists a worker that is new, or that has changed since it was struck off. */
  void list(Worker worker) {
    lock();
    try {
      // Whoever woke it reports too, and may be so late that the worker has ended meanwhile.
      if (worker.standing != Standing.ENDED) {
        relist(worker);
      }
    } finally {
      state = FREE;
    }
  }

  private void relist(Worker worker) {
    if (worker.standing == Standing.IDLE) {
      idle--;
    }
    if (!worker.listing.isLinked()) {
      listed.addFirst(worker.listing);
    }
    allBusy = false;
    worker.standing = Standing.LISTED;
  }

  void remove(Worker worker) {
    lock();
    try {
      relist(worker);
      listed.remove(worker.listing);
      worker.standing = Standing.ENDED;
    } finally {
      state = FREE;
    }
  }

  /** Whether a worker other than this thread is about to take a task or go idle. */
  boolean anyAboutToMakeRoom(boolean idleHelps) {
    if (allBusy) {
      return false;
    }
    lock();
    try {
      return look(idleHelps);
    } finally {
      state = FREE;
    }
  }

  private boolean look(boolean idleHelps) {
    if (idleHelps && idle > 0) {
      return true;
    }
    for (Listing listing = listed.first(), next; listing != null; listing = next) {
      next = listed.after(listing);
      Worker worker = listing.worker;
      Standing seen = standingOf(worker);
      boolean struckOff =
          (seen == Standing.BUSY || (seen == Standing.IDLE && !idleHelps))
              && strikeOff(worker, seen, seen);
      if (!struckOff && worker.thread() != Thread.currentThread()) {
        return true;
      }
    }
    allBusy = listed.size() == 0 && idle == 0;
    return false;
  }

  /** Stops waiting for the workers that are between two tasks now. */
  void ignoreLingering() {
    lock();
    try {
      for (Listing listing = listed.first(), next; listing != null; listing = next) {
        next = listed.after(listing);
        if (listing.worker.thread() != Thread.currentThread()) {
          strikeOff(listing.worker, Standing.LISTED, Standing.LINGERING);
        }
      }
    } finally {
      state = FREE;
    }
  }

  /** Under the lock. Returns false if the worker is no longer as it was {@code seen}. */
  boolean strikeOff(Worker worker, Standing seen, Standing mark) {
    // Mark first and look again second. A worker changes first and reads its mark second.
    // Otherwise:
    //   caller: sees the worker busy
    //   worker: ends its task, finds itself listed and says nothing
    //   caller: strikes it off, and tasks are refused while it is free
    worker.standing = mark;
    if (standingOf(worker) != seen) {
      worker.standing = Standing.LISTED;
      return false;
    }
    listed.remove(worker.listing);
    idle += mark == Standing.IDLE ? 1 : 0;
    return true;
  }

  private static Standing standingOf(Worker worker) {
    return worker.berth.isIdle()
        ? Standing.IDLE
        : worker.isBusy() ? Standing.BUSY : Standing.LISTED;
  }
}
