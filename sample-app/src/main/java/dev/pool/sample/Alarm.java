package dev.pool.sample;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The bean behind {@code uncaught-exception-handler: alarm}. It keeps the latest failures. */
@RestController
class Alarm implements Thread.UncaughtExceptionHandler {
  private static final Logger log = LoggerFactory.getLogger(Alarm.class);
  private static final int KEPT = 5;

  record Failure(Instant time, String thread, String cause) {}

  private final Deque<Failure> latest = new ArrayDeque<>();

  @Override
  public synchronized void uncaughtException(Thread thread, Throwable failure) {
    log.error("A task failed on {}", thread.getName(), failure);
    latest.addFirst(new Failure(Instant.now(), thread.getName(), failure.toString()));
    if (latest.size() > KEPT) {
      latest.removeLast();
    }
  }

  @GetMapping("/alarms")
  synchronized List<Failure> latest() {
    return List.copyOf(latest);
  }
}
