package dev.pool;

import static org.assertj.core.api.Assertions.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.INTEGER;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts how often the queue's lock is taken, which is the only one that all keys share. */
class KeyLocksTest extends PoolFixture {
  @ParameterizedTest(name = "{0} keys")
  @ValueSource(ints = {4, 40_000})
  void keyedTasksSeldomTakeALockOfTheWholePool(int keys) throws Exception {
    int tasks = 40_000;
    ThreadPool pool = start(4, 100_000);
    List<Gate> gates = upTo(4).stream().map(key -> occupy(pool.forKey(key))).toList();
    CountDownLatch done = new CountDownLatch(tasks);

    upTo(tasks).forEach(task -> pool.forKey(task % keys).execute(done::countDown));
    gates.forEach(Gate::open);
    done.await();

    assertThat(pool.engine)
        .extracting("queue.lock.turns", as(INTEGER))
        .isBetween(1, tasks / 20 - 1);
  }
}
