package dev.pool.internal.timer;

import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Entry;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The alarms that a few threads added last, on their way into the wheel. One that is removed from
 * here has touched nothing that other threads use. A method needs this object's lock unless it says
 * otherwise.
 *
 * <p>Most timeouts are cancelled before their thread sets another. So the latest alarm lies apart,
 * in a tray, from which it is withdrawn without the lock. Each holder of the lock begins with
 * {@link #settle}, and finds the tray in one of these states:
 *
 * <ul>
 *   <li><b>live</b>: its alarm is not withdrawn, and the holder may move it on;
 *   <li><b>withdrawn</b>: its place has been kept, and only the withdrawing thread may empty it;
 *   <li><b>empty</b>: the next alarm goes there.
 * </ul>
 */
final class Inbox<A extends Entry & Alarm> extends BriefLock {
  static final int MOST = 64;

  /** How many inboxes a timer has: a power of two, so that running threads seldom share one. */
  static final int COUNT =
      Math.min(MOST, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));

  /** Small enough that emptying a full one delays no due alarm by much. */
  private static final int SIZE = 8_192;

  private static final long ADDS_PER_RENEWAL = 65_536;

  private static final AtomicIntegerFieldUpdater<BriefLock> STATE =
      AtomicIntegerFieldUpdater.newUpdater(BriefLock.class, "state");

  /** An object of its own, so that it can be renewed like a {@link Bucket}. */
  private static final class Tray<A> {
    @Nullable A alarm;
  }

  private final Bucket<A> alarms = new Bucket<>(-1);
  private Tray<A> tray = new Tray<>();
  private boolean trayIsLive;
  private long arrivals;

  /** Places that withdrawn alarms have left for the next ones; see {@link Inboxes}. */
  int keptPlaces;

  long withdrawn;

  // Keeps the next inbox off this one's cache line.
  @SuppressWarnings("UnusedVariable")
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;

  Inbox(int index) {
    arrivals = index;
  }

  /** An alarm's number of arrival tells which inbox it came through. */
  static int indexOf(Alarm alarm) {
    return (int) alarm.arrival() & (MOST - 1);
  }

  /** Unlocks without a fence. Not for use while an error unwinds; see {@link #state}. */
  void release() {
    STATE.lazySet(this, FREE);
  }

  /** Keeps the place of an alarm that has been withdrawn from the tray. */
  void settle() {
    A latest = tray.alarm;
    // Also before the tray is emptied, a store that has no fence. Otherwise:
    //   canceller: empties the tray, and sees nobody who waits for room
    //   caller:    begins to wait for room, does not yet see the tray empty, and waits for ever
    if (trayIsLive && (latest == null || latest.isWithdrawn())) {
      trayIsLive = false;
      keptPlaces++;
      withdrawn++;
    }
  }

  /** Only a hint, which needs no lock. */
  boolean mayHaveKeptPlace() {
    return keptPlaces > 0 || (trayIsLive && tray.alarm == null);
  }

  boolean isFull() {
    return alarms.size() == SIZE;
  }

  void number(A alarm) {
    arrivals += MOST;
    alarm.arrival(arrivals);
  }

  void add(A alarm) {
    number(alarm);
    A latest = tray.alarm;
    // A thread that has yet to empty the tray would lose this alarm. And one that is withdrawn from
    // there always leaves a kept place.
    if ((latest != null && !trayIsLive) || keptPlaces >= SIZE) {
      alarms.add(alarm);
      return;
    }
    Tray<A> next = tray;
    if ((arrivals & (ADDS_PER_RENEWAL * MOST - 1)) < MOST) {
      alarms.renew();
      next = new Tray<>();
    }
    if (latest != null) {
      alarms.add(latest);
    }
    next.alarm = alarm;
    if (next != tray) {
      tray = next;
    }
    trayIsLive = true;
  }

  boolean remove(A alarm) {
    if (trayIsLive && tray.alarm == alarm) {
      emptyLiveTray();
      return true;
    }
    boolean held = alarms.holds(alarm);
    if (held) {
      alarms.remove(alarm);
    }
    return held;
  }

  /** Takes a withdrawn alarm from the tray. It needs no lock, and fails while that is held. */
  boolean withdrawFromTray(A alarm) {
    // Whoever locks after this read sees that the alarm is withdrawn. Without it:
    //   holder:      finds the tray live
    //   this thread: ends the alarm, and finds it in the tray
    //   holder:      moves it on, and puts another there
    //   this thread: empties the tray, and that other alarm is lost
    return state == FREE && takeFromTray(alarm);
  }

  /** Removes and counts a withdrawn alarm, and keeps its place. */
  boolean withdraw(A alarm) {
    if (takeFromTray(alarm)) {
      return true; // It has been settled.
    }
    if (keptPlaces >= SIZE || !remove(alarm)) {
      return false;
    }
    keptPlaces++;
    withdrawn++;
    return true;
  }

  private boolean takeFromTray(A alarm) {
    Tray<A> seen = tray;
    boolean held = seen.alarm == alarm;
    if (held) {
      seen.alarm = null;
    }
    return held;
  }

  void moveTo(TimerWheel<A> wheel) {
    A latest = tray.alarm;
    if (latest != null && trayIsLive) {
      wheel.add(latest);
      emptyLiveTray();
    }
    alarms.moveTo(wheel);
    alarms.trim();
  }

  private void emptyLiveTray() {
    tray.alarm = null;
    trayIsLive = false;
  }
}
