package dev.pool.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.internal.sync.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the priority queue against a sorted set, with priorities whose low bits collide. */
class PriorityTaskQueueTest {
  private static final int MOVES = 3_000;

  private static final class Task extends Entry implements Runnable {
    final int priority;
    final int serial;

    Task(int priority, int serial) {
      this.priority = priority;
      this.serial = serial;
    }

    @Override
    public void run() {}
  }

  static LongStream seeds() {
    return LongStream.range(0, 20);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void givesTasksByPriorityAndThenByArrival(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    TaskQueue queue = new PriorityTaskQueue(TaskQueue.UNBOUNDED, task -> ((Task) task).priority);
    NavigableSet<Task> model =
        new TreeSet<>(
            Comparator.<Task>comparingInt(task -> task.priority)
                .reversed()
                .thenComparingInt(task -> task.serial));
    List<Task> everAdded = new ArrayList<>();
    for (int move = 0; move < MOVES; move++) {
      int choice = everAdded.isEmpty() ? 0 : random.nextInt(5);
      if (choice < 2) {
        Task task = new Task((random.nextInt(4) << 30) + random.nextInt(-2, 3), move);
        assertThat(queue.offer(task, 0)).isTrue();
        everAdded.add(task);
        model.add(task);
      } else if (choice == 2) {
        Task recent = everAdded.get(Math.max(0, everAdded.size() - 1 - random.nextInt(10)));
        assertThat(queue.remove(recent)).isEqualTo(model.remove(recent));
      } else if (choice == 3 || move > MOVES / 2) {
        assertThat(queue.poll()).isSameAs(model.pollFirst());
      }
      assertThat(queue.size()).isEqualTo(model.size());
    }
  }
}
