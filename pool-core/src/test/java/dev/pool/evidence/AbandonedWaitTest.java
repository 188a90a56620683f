package dev.pool.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.ThreadPool;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** A wait that ends without the outcome has not read it. */
class AbandonedWaitTest {
  @Test
  void failureIsReportedIfTheTaskThatWaitedForItWasInterrupted() throws Exception {
    List<Throwable> heard = new CopyOnWriteArrayList<>();
    RuntimeException failure = new IllegalStateException("Nobody reads this.");
    CompletableFuture<Void> mayFail = new CompletableFuture<>();
    try (ThreadPool pool =
        ThreadPool.builder("abandoned")
            .maxSize(2)
            .uncaughtExceptionHandler((thread, thrown) -> heard.add(thrown))
            .build()) {
      Future<?> child =
          pool.submitCompletable(
              () -> {
                mayFail.join();
                throw failure;
              });
      Future<?> parent =
          pool.submit(
              () -> {
                Thread.currentThread().interrupt();
                try {
                  return child.get();
                } catch (InterruptedException e) {
                  return "interrupted";
                } finally {
                  mayFail.complete(null);
                }
              });
      assertThat(parent.get()).isEqualTo("interrupted");
    }
    assertThat(heard).containsExactly(failure);
  }
}
