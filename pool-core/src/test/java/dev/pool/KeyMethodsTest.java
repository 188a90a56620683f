package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a key's own methods do, they break no order and cost no other task. */
class KeyMethodsTest extends PoolFixture {
  /** Equal to nothing, as an unsaved entity may be, until it is broken. All have one hash. */
  private static final class OddKey {
    volatile boolean broken;

    @Override
    public int hashCode() {
      return check(1);
    }

    @Override
    public boolean equals(Object other) {
      return check(0) == 1;
    }

    private int check(int answer) {
      if (broken) {
        throw new IllegalStateException("The session is closed.");
      }
      return answer;
    }
  }

  @Test
  void keyThatIsNotEqualToItselfStillRunsOneAtATime() throws Exception {
    ThreadPool pool = start(4, 100);
    PoolView key = pool.forKey(new OddKey());
    occupy(key);
    upTo(8).forEach(i -> key.execute(note(i)));
    assertThat(pool.stats().queueSize()).isEqualTo(8);
    assertThat(pool.stats().poolSize()).isOne();
    drain(pool);
    assertThat(ran).containsExactlyElementsOf(upTo(8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "cancel", "shutdownNow"})
  void keyIsNotAskedAfterItsTaskWasSubmitted(String end) throws Exception {
    ThreadPool pool = start(1, 100);
    occupy(pool);
    List<OddKey> keys = Stream.generate(OddKey::new).limit(20).toList();
    List<Future<?>> futures = new ArrayList<>();
    for (OddKey key : keys) {
      futures.add(pool.forKey(key).submit(NOTHING));
      futures.add(pool.forKey(key).submit(NOTHING));
    }
    keys.forEach(key -> key.broken = true);
    Collections.reverse(futures);

    switch (end) {
      case "cancel" -> futures.forEach(future -> assertThat(future.cancel(false)).isTrue());
      case "shutdownNow" -> assertThat(pool.shutdownNow()).hasSize(40);
      default -> {}
    }
    drain(pool);

    assertThat(futures)
        .allMatch(future -> future.isDone() && future.isCancelled() != end.equals("run"));
    assertThat(failures).noneMatch(IllegalStateException.class::isInstance);
  }

  @Test
  void keyThatThrowsAtSubmissionCostsOnlyThatCall() throws Exception {
    ThreadPool pool = start(1, 100);
    OddKey key = new OddKey();
    occupy(pool.forKey(key));
    Future<String> earlier = pool.forKey(key).submit(noting("earlier"));
    key.broken = true;
    assertThatThrownBy(() -> pool.forKey(key).execute(note("late")))
        .hasMessageContaining("session");
    drain(pool);
    assertThat(resultOf(earlier)).isEqualTo("earlier");
    assertThat(ran).containsExactly("earlier");
  }
}
