package dev.pool.spring.comparison;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.springframework.scheduling.annotation.Async;

/** One asynchronous method for each return type, on the executor "work". */
class Calls {
  @Async("work")
  public void run(Runnable body) {
    body.run();
  }

  @Async("work")
  public <T> Future<T> future(Supplier<T> body) {
    return CompletableFuture.completedFuture(body.get());
  }

  @Async("work")
  public <T> CompletableFuture<T> completable(Supplier<T> body) {
    return CompletableFuture.completedFuture(body.get());
  }
}
