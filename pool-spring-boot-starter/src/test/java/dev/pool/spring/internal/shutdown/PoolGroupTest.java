package dev.pool.spring.internal.shutdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import dev.pool.Pools;
import dev.pool.ThreadPool;
import dev.pool.spring.Apps.Gate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class PoolGroupTest {
  @Test
  void taskHandedToAPoolThatWasAlreadyFoundIdleIsAwaited() throws Exception {
    try (ThreadPool first = Pools.single("first");
        ThreadPool second = Pools.single("second");
        Gate handOver = new Gate();
        Gate handed = new Gate()) {
      Future<?> handing =
          second.submit(
              () -> {
                handOver.call();
                return first.submit(handed);
              });
      ThreadPool firstWatched = mock(ThreadPool.class, delegatesTo(first));
      doAnswer(
              call -> {
                boolean idle = first.awaitIdle(Duration.ZERO);
                handOver.close();
                handing.get();
                return idle;
              })
          .when(firstWatched)
          .awaitIdle(any());

      assertThat(
              new PoolGroup(List.of(firstWatched, second)).awaitIdle(() -> Duration.ofMinutes(1)))
          .isFalse();
    }
  }
}
