package dev.pool.sample.demo;

import dev.pool.spring.PoolExecutor;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The service behind the adaptive pool {@code shipping}, and a backlog of calls to it. */
@RestController
class Carrier {
  private static final int BACKLOG = 250;

  /** A page that was left open must not keep the machine busy. */
  private static final Duration LONGEST_TRAFFIC = Duration.ofMinutes(2);

  enum Mode {
    OFF,
    FAST,
    SLOW,
    CONNECTIONS,
    STRUGGLING
  }

  private final PoolExecutor shipping;
  private final Semaphore connections = new Semaphore(20, true);
  private final AtomicInteger calls = new AtomicInteger();
  private final Semaphore backlog = new Semaphore(BACKLOG);
  private volatile Mode mode = Mode.OFF;
  private volatile Instant until = Instant.MIN;

  Carrier(@Qualifier("shipping") PoolExecutor shipping) {
    this.shipping = shipping;
  }

  @GetMapping("/carrier")
  Mode mode() {
    return Instant.now().isBefore(until) ? mode : Mode.OFF;
  }

  @PostMapping("/carrier/{next}")
  void change(@PathVariable Mode next) {
    mode = next;
    until = Instant.now().plus(LONGEST_TRAFFIC);
    topUp();
  }

  @EventListener(ContextClosedEvent.class)
  void stop() {
    mode = Mode.OFF;
  }

  /** Sends no more than the queue holds, which the visitor may have shortened. */
  private void topUp() {
    int room = shipping.settings().queueCapacity();
    int spare = room < 0 ? 0 : Math.max(0, BACKLOG - room);
    while (mode() != Mode.OFF && backlog.availablePermits() > spare && backlog.tryAcquire()) {
      try {
        var unused =
            shipping
                .submitCompletable(this::call)
                .whenComplete((quote, failure) -> backlog.release());
      } catch (RejectedExecutionException full) {
        backlog.release();
        return;
      }
    }
  }

  private double call() throws InterruptedException {
    int inFlight = calls.incrementAndGet();
    try {
      switch (mode()) {
        case OFF -> {}
        case FAST -> {
          // It answers at once, so all that is left is to compute.
          return ThreadLocalRandom.current().doubles(300_000).sum();
        }
        case SLOW -> Thread.sleep(50);
        case CONNECTIONS -> callOnAConnection();
        case STRUGGLING -> Thread.sleep(10 + 10L * inFlight * inFlight / (48 * 48));
      }
      return 0;
    } finally {
      calls.decrementAndGet();
      topUp();
    }
  }

  private void callOnAConnection() throws InterruptedException {
    connections.acquire();
    try {
      Thread.sleep(10);
    } finally {
      connections.release();
    }
  }
}
