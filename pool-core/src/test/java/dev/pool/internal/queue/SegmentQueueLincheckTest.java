package dev.pool.internal.queue;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.Entries;
import dev.pool.internal.sync.Entry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jetbrains.lincheck.datastructures.BooleanGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Model-checks the FIFO queue against a deque with an exact capacity. Every scenario starts with
 * two waiting tasks, two reserved places and room for one more. {@code size} is left out, because
 * it promises only not to exceed.
 */
@Timeout(value = 10, unit = MINUTES)
public class SegmentQueueLincheckTest {
  private static final int CAPACITY = 5;

  @Test
  void isLinearizableWithinASegment() {
    check(WithinASegment.class, 15, 200);
  }

  @Test
  void isLinearizableAsTheTailEntersANewSegment() {
    check(TailAtBoundary.class, 15, 200);
  }

  @Test
  void isLinearizableAsTheHeadLeavesItsSegment() {
    check(HeadAtBoundary.class, 10, 200);
  }

  @Test
  void isLinearizableAsADeadSegmentIsUnlinked() {
    check(SegmentAlmostDead.class, 6, 100);
  }

  private static void check(Class<? extends Operations> start, int scenarios, int schedules) {
    new ModelCheckingOptions()
        .sequentialSpecification(Model.class)
        .threads(2)
        .actorsPerThread(3)
        .actorsBefore(0)
        .actorsAfter(4)
        .iterations(scenarios)
        .invocationsPerIteration(schedules)
        .loopBound(4 * Segment.SIZE)
        .addGuarantee(forClasses(Backoff.class.getName()).allMethods().ignore())
        .addCustomScenario(LincheckScenario.of(start, "offerLate", "close poll poll poll"))
        .addCustomScenario(LincheckScenario.of(start, "offerLate poll", "close append poll poll"))
        .addCustomScenario(LincheckScenario.of(start, "offerLate offer", "reserve poll reserve"))
        .addCustomScenario(LincheckScenario.of(start, "removeWaiting offer", "poll offerLate poll"))
        .check(start);
  }

  private static final class Task extends Entry implements Runnable {
    final String name;

    Task(String name) {
      this.name = name;
    }

    @Override
    public void run() {}
  }

  /** What Lincheck calls. */
  public abstract static class Operations {
    private final TaskQueue queue = new SegmentQueue(CAPACITY);
    private final Task first = new Task("first");
    private final Task second = new Task("second");
    private final Task late = new Task("late");

    /** Fills the slots in this order: taken ones, first, removed ones, two reserved, second. */
    Operations(int taken, int removed) {
      for (int i = 0; i < taken; i++) {
        queue.offer(late, 0);
        queue.poll();
      }
      queue.offer(first, 0);
      for (int i = 0; i < removed; i++) {
        queue.offer(late, 0);
        queue.remove(late);
      }
      queue.reserve(0);
      queue.reserve(0);
      Entries.findOnDemand(second);
      queue.offer(second, 0);
    }

    @Operation
    public boolean offer(@Param(gen = BooleanGen.class) boolean flavour) {
      return queue.offer(new Task("offered " + flavour), 0);
    }

    @Operation(runOnce = true)
    public boolean offerLate() {
      return queue.offer(late, 0);
    }

    @Operation
    public String poll() {
      return queue.poll() instanceof Task task ? task.name : null;
    }

    @Operation
    public boolean hasTask() {
      return queue.hasTask();
    }

    @Operation
    public boolean removeWaiting(@Param(gen = BooleanGen.class) boolean atHead) {
      return queue.remove(atHead ? first : second);
    }

    @Operation(runOnce = true)
    public boolean removeLate() {
      return queue.remove(late);
    }

    @Operation
    public boolean reserve() {
      return queue.reserve(0) != TaskQueue.REFUSED;
    }

    @Operation(runOnce = true)
    public void release() {
      queue.release();
    }

    @Operation(runOnce = true)
    public void append(@Param(gen = BooleanGen.class) boolean intoReservedPlace) {
      queue.append(new Task("appended"), intoReservedPlace);
    }

    @Operation(runOnce = true)
    public void close() {
      queue.close();
    }
  }

  public static final class WithinASegment extends Operations {
    public WithinASegment() {
      super(0, 0);
    }
  }

  /** One slot of the segment is still empty. */
  public static final class TailAtBoundary extends Operations {
    public TailAtBoundary() {
      super(Segment.SIZE - 5, 0);
    }
  }

  /** The first task is in its segment's last slot. */
  public static final class HeadAtBoundary extends Operations {
    public HeadAtBoundary() {
      super(Segment.SIZE - 1, 0);
    }
  }

  /** The second task is all that lives in its segment, which is full. */
  public static final class SegmentAlmostDead extends Operations {
    public SegmentAlmostDead() {
      super(Segment.SIZE - 1, Segment.SIZE - 3);
    }
  }

  /** The same calls on one thread. */
  public static final class Model {
    private final Deque<String> tasks = new ArrayDeque<>(List.of("first", "second"));
    private int reserved = 2;
    private boolean closed;

    private boolean hasRoom() {
      return !closed && tasks.size() + reserved < CAPACITY;
    }

    public boolean offer(boolean flavour) {
      return hasRoom() && tasks.add("offered " + flavour);
    }

    public boolean offerLate() {
      return hasRoom() && tasks.add("late");
    }

    public String poll() {
      return tasks.poll();
    }

    public boolean hasTask() {
      return !tasks.isEmpty();
    }

    public boolean removeWaiting(boolean atHead) {
      return tasks.remove(atHead ? "first" : "second");
    }

    public boolean removeLate() {
      return tasks.remove("late");
    }

    public boolean reserve() {
      boolean room = hasRoom();
      reserved += room ? 1 : 0;
      return room;
    }

    public void release() {
      reserved--;
    }

    public void append(boolean intoReservedPlace) {
      tasks.add("appended");
      reserved -= intoReservedPlace ? 1 : 0;
    }

    public void close() {
      closed = true;
    }
  }
}
