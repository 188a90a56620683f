package dev.pool.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChainTest {
  private static final class Item extends Chain.Link {}

  @Test
  void behavesAsADeque() {
    Random random = new Random(7);
    List<Item> items = Stream.generate(Item::new).limit(5).toList();
    Chain<Item> chain = new Chain<>();
    Deque<Item> model = new ArrayDeque<>();
    for (int step = 0; step < 5_000; step++) {
      Item item = items.get(random.nextInt(items.size()));
      assertThat(item.isLinked()).isEqualTo(model.contains(item));
      int move = random.nextInt(4);
      if (move == 0) {
        assertThat(chain.poll()).isSameAs(model.poll());
      } else if (move == 1 || item.isLinked()) {
        assertThat(chain.remove(item)).isEqualTo(model.remove(item));
      } else if (move == 2) {
        chain.addFirst(item);
        model.addFirst(item);
      } else {
        chain.addLast(item);
        model.addLast(item);
      }
      assertThat(Stream.iterate(chain.first(), Objects::nonNull, chain::after))
          .containsExactlyElementsOf(model);
      assertThat(chain.last()).isSameAs(model.peekLast());
      assertThat(chain.size()).isEqualTo(model.size());
    }
  }
}
