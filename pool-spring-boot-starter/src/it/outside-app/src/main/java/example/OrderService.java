package example;

import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

@Service
public class OrderService {
  @Async("orders")
  public CompletableFuture<String> threadName() {
    return CompletableFuture.completedFuture(Thread.currentThread().getName());
  }
}
