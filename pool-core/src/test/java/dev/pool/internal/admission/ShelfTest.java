package dev.pool.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.internal.worker.Worker;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShelfTest {
  /** Sorted and unsorted keys, equal ones of two classes, and unequal ones that compare alike. */
  private static Object key(int id, Random random) {
    return switch (id % 5) {
      case 0 -> "key " + id;
      case 1 -> (long) id;
      case 2 -> random.nextBoolean() ? List.of(id) : new ArrayList<>(List.of(id));
      case 3 -> random.nextBoolean() ? new Amount(id) : new Amount(id) {};
      default -> BigDecimal.valueOf(id / 50).setScale(id % 50);
    };
  }

  private static class Amount implements Comparable<Amount> {
    final int cents;

    Amount(int cents) {
      this.cents = cents;
    }

    @Override
    public int compareTo(Amount other) {
      return Integer.compare(cents, other.cents);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Amount amount && amount.cents == cents;
    }

    @Override
    public int hashCode() {
      return cents;
    }
  }

  @ParameterizedTest(name = "{0} hashes")
  @ValueSource(ints = {1, 7, 500})
  void findsExactlyTheLanesThatItHolds(int hashes) {
    Random random = new Random(hashes);
    Shelf shelf = new Shelf();
    Lane[] lanes = new Lane[500];
    Set<Lane> held = new HashSet<>();
    for (int step = 0; step < 20_000; step++) {
      int id = random.nextInt(lanes.length);
      Object key = key(id, random);
      assertThat(shelf.find(key, id % hashes)).isSameAs(lanes[id]);
      if (lanes[id] == null) {
        lanes[id] =
            new Lane(key, id % hashes, shelf) {
              @Override
              protected void perform() {}

              @Override
              public Runnable nextFor(Worker worker) {
                throw new AssertionError("A shelf runs no task.");
              }
            };
        shelf.add(lanes[id]);
        assertThat(shelf.holds(lanes[id])).isTrue();
        held.add(lanes[id]);
      } else {
        shelf.remove(lanes[id]);
        assertThat(shelf.holds(lanes[id])).isFalse();
        held.remove(lanes[id]);
        lanes[id] = null;
      }
    }
    List<Lane> listed = new ArrayList<>();
    shelf.forEach(listed::add);
    assertThat(listed).containsExactlyInAnyOrderElementsOf(held);
  }
}
