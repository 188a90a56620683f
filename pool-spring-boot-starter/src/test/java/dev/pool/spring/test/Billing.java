package dev.pool.spring.test;

import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** An application with a timer of each kind, which notes when each runs. */
@Configuration(proxyBeanMethods = false)
@EnableScheduling
@Import(Orders.class)
class Billing {
  record Run(String what, Duration at) {}

  final List<Run> runs = Collections.synchronizedList(new ArrayList<>());
  final Instant start;
  private final Clock clock;
  private final Orders orders;

  Billing(PoolScheduler ticks, Orders orders) {
    this.clock = ticks.getClock();
    this.start = clock.instant();
    this.orders = orders;
    ticks.schedule(() -> note("warm-up"), 90, TimeUnit.SECONDS);
  }

  boolean note(String what) {
    return runs.add(new Run(what, Duration.between(start, clock.instant())));
  }

  List<Duration> timesOf(String what) {
    return List.copyOf(runs).stream().filter(run -> run.what.equals(what)).map(Run::at).toList();
  }

  @Scheduled(cron = "0 0 3 * * *", zone = "UTC", scheduler = "ticks")
  void nightly() throws Exception {
    orders.run(() -> note("nightly"));
  }

  @Scheduled(fixedRate = 60_000, scheduler = "ticks")
  void minutely() {
    note("minutely");
  }

  @Scheduled(fixedDelayString = "1h", initialDelayString = "30m", scheduler = "limited")
  void hourly() {
    note("hourly");
  }

  @Scheduled(initialDelayString = "5m", scheduler = "limited")
  void once() {
    note("once");
  }
}
