package dev.pool.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.internal.sync.Entries;
import dev.pool.internal.sync.Entry;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How often the queue's one lock is taken, which does not depend on the machine. */
class SegmentQueueLockTest {
  private static final class Task extends Entry implements Runnable {
    @Override
    public void run() {}
  }

  private static int locksTaken(SegmentQueue queue) {
    return (Integer) assertThat(queue).extracting("lock.turns").actual();
  }

  @Test
  void workersThatReachASegmentsEndTogetherTakeOneLock() {
    SegmentQueue queue = new SegmentQueue(TaskQueue.UNBOUNDED);
    Task first = new Task();
    queue.offer(first, 0);
    Segment spent = (Segment) Entries.holderOf(first);
    for (int slot = 0; slot < Segment.SIZE; slot++) {
      queue.offer(new Task(), 0);
      queue.poll();
    }

    int before = locksTaken(queue);
    for (int worker = 0; worker < 64; worker++) {
      queue.moveHeadPast(spent, Segment.SIZE);
    }
    assertThat(queue.poll()).isNotNull();
    assertThat(locksTaken(queue) - before).isEqualTo(1);
  }

  @Test
  void queueThatStaysFullRefusesWithoutTheLockAndNoLonger() {
    SegmentQueue queue = new SegmentQueue(3);
    Task cancelled = new Task();
    queue.offer(new Task(), 0);
    queue.offer(cancelled, 0);
    queue.reserve(0);

    List<Runnable> waysToMakeRoom =
        List.of(
            () -> queue.remove(cancelled), queue::release, () -> queue.setCapacity(4), queue::poll);
    for (Runnable makeRoom : waysToMakeRoom) {
      assertThat(queue.offer(new Task(), 0)).isFalse();
      int before = locksTaken(queue);
      assertThat(queue.offer(new Task(), 0)).isFalse();
      assertThat(locksTaken(queue)).isEqualTo(before);

      makeRoom.run();
      assertThat(queue.offer(new Task(), 0)).isTrue();
    }
  }
}
