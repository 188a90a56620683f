package dev.pool.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Entry;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A timer with the inboxes of a large machine, on time that the test moves. */
@Timeout(60)
class TimerTest {
  private static final long FAR = 1_000_000;

  private final TimeSource.Manual time = new TimeSource.Manual();
  private final List<Bell> received = new ArrayList<>();
  private final Timer<Bell> timer = new Timer<>(time, Thread::new, received::add, Inbox.MOST);

  @BeforeEach
  void letTimePass() {
    time.setPassing(true);
  }

  @Test
  void alarmWithNoDelayLocksOneInboxHoweverManyAreInUse() throws Exception {
    for (int now = 1; now <= 10; now++) {
      addToEveryInbox(FAR - now);
      time.moveTo(now);
      int before = inboxLocksTaken();

      timer.addDue(new Bell(now));

      assertThat(inboxLocksTaken() - before).isOne();
      assertThat(received).hasSize(now);
    }
  }

  @Test
  void alarmWithNoDelayTakesItsTurnAmongThoseInOtherInboxes() throws Exception {
    addToEveryInbox(FAR);
    Bell earlier = addFromAnotherThread(5);
    Bell tied = addFromAnotherThread(6);
    Bell later = addFromAnotherThread(7);
    time.moveTo(7);
    Bell own = new Bell(6);

    timer.addDue(own);
    timer.handOverAll();

    assertThat(received).containsExactly(earlier, tied, own, later);
  }

  @Test
  void alarmWithNoDelayStaysBehindMoreThanOneBatch() {
    for (int dueAt = 0; dueAt < 1_000; dueAt++) {
      timer.add(new Bell(dueAt));
    }
    time.moveTo(1_000);

    timer.addDue(new Bell(1_000));
    timer.handOverAll();

    assertThat(received).extracting(Bell::dueAt).hasSize(1_001).isSorted();
  }

  @Test
  void latestAlarmIsWithdrawnWithoutALock() throws Exception {
    Bell latest = new Bell(FAR);
    timer.add(latest);
    int before = inboxLocksTaken();

    latest.withdrawn = true;

    assertThat(timer.inboxes.withdraw(latest)).isTrue();
    assertThat(inboxLocksTaken()).isEqualTo(before);
    assertThat(timer.size()).isZero();
    assertThat(timer.inboxes.withdrawnCount()).isOne();
  }

  @Test
  void placeIsFreeAsSoonAsAnAlarmHasEndedAndIsCountedOnce() {
    Bell ended = new Bell(FAR);
    Bell next = new Bell(FAR);
    timer.add(ended);

    ended.withdrawn = true;
    assertThat(timer.inboxes.returnKeptPlaces(kept -> kept)).isOne();
    timer.add(next);
    assertThat(timer.inboxes.withdraw(ended)).isTrue();

    assertThat(timer.snapshot()).containsExactly(next);
    assertThat(timer.inboxes.returnKeptPlaces(kept -> kept)).isZero();
    assertThat(timer.inboxes.withdrawnCount()).isOne();
  }

  @Test
  void noAlarmIsLostAsTheTrayIsRenewed() {
    for (int n = 0; n < 140_000; n++) {
      timer.add(new Bell(FAR));
    }

    assertThat(timer.size()).isEqualTo(140_000);
  }

  private void addToEveryInbox(long dueAt) throws InterruptedException {
    BitSet reached = new BitSet();
    while (reached.cardinality() < Inbox.MOST) {
      reached.set(Inbox.indexOf(addFromAnotherThread(dueAt)));
    }
  }

  private Bell addFromAnotherThread(long dueAt) throws InterruptedException {
    Bell bell = new Bell(dueAt);
    Thread other = new Thread(() -> timer.add(bell));
    other.start();
    other.join();
    return bell;
  }

  private int inboxLocksTaken() throws ReflectiveOperationException {
    Field all = Inboxes.class.getDeclaredField("all");
    Field turns = BriefLock.class.getDeclaredField("turns");
    all.setAccessible(true);
    turns.setAccessible(true);
    int taken = 0;
    for (Object inbox : (Object[]) all.get(timer.inboxes)) {
      taken += turns.getInt(inbox);
    }
    return taken;
  }

  private static final class Bell extends Entry implements Alarm {
    private final long dueAt;
    private long arrival;
    volatile boolean withdrawn;

    Bell(long dueAt) {
      this.dueAt = dueAt;
    }

    @Override
    public long dueAt() {
      return dueAt;
    }

    @Override
    public long arrival() {
      return arrival;
    }

    @Override
    public void arrival(long number) {
      arrival = number;
    }

    @Override
    public boolean isWithdrawn() {
      return withdrawn;
    }
  }
}
