package dev.pool.sample.shop;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.springframework.stereotype.Component;

/** Counts the units sold of each item, off the order's own thread. */
@Component
class SalesCounter {
  private final Map<String, Long> units = new ConcurrentHashMap<>();
  private final Executor analytics;

  /** The parameter's name picks the pool. */
  SalesCounter(Executor analytics) {
    this.analytics = analytics;
  }

  void count(Order order) {
    analytics.execute(() -> units.merge(order.item(), order.quantity().longValue(), Long::sum));
  }

  Map<String, Long> unitsByItem() {
    return Map.copyOf(units);
  }
}
