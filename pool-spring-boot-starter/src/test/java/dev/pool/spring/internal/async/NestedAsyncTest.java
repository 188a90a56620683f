package dev.pool.spring.internal.async;

import static dev.pool.spring.Apps.runner;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps.Orders;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class NestedAsyncTest {
  enum Wait {
    GET,
    TIMED_GET,
    JOIN,
    ALL_OF;

    /** Counts the leaves of a binary tree of calls, each of which waits for its two children. */
    int leaves(Orders orders, int depth) throws Exception {
      if (depth == 0) {
        return 1;
      }
      CompletableFuture<Integer> left = orders.completable(() -> leaves(orders, depth - 1));
      CompletableFuture<Integer> right = orders.completable(() -> leaves(orders, depth - 1));
      return switch (this) {
        case GET -> left.get() + right.get();
        case TIMED_GET -> left.get(1, HOURS) + right.get(1, HOURS);
        case JOIN -> left.join() + right.join();
        case ALL_OF ->
            CompletableFuture.allOf(left, right)
                .thenApply(all -> left.join() + right.join())
                .join();
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void methodsThatWaitForMethodsOfTheirFullPoolAllFinish(Wait wait) {
    runner("pool.executors.orders.core-size=2")
        .withBean(Orders.class)
        .run(
            context -> {
              Orders orders = context.getBean(Orders.class);
              CyclicBarrier bothThreads = new CyclicBarrier(2);
              var roots = new ArrayList<CompletableFuture<Integer>>();
              for (int i = 0; i < 2; i++) {
                roots.add(
                    orders.completable(
                        () -> {
                          bothThreads.await();
                          return wait.leaves(orders, 3);
                        }));
              }
              assertThat(List.of(roots.get(0).get(), roots.get(1).get())).containsExactly(8, 8);
            });
  }
}
