package dev.pool.sample.shop;

import dev.pool.spring.PoolTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Stands in for a table of each customer's orders, with a running total. */
@Service
class LedgerService {
  record Line(long receipt, long unitsSoFar) {}

  private final Map<String, List<Line>> accounts = new ConcurrentHashMap<>();

  /** Reads and then writes without a lock, because one customer's calls take turns. */
  @Async("ledger")
  @PoolTask(key = "#order.email")
  public void append(Order order, Receipt receipt) {
    List<Line> lines = new ArrayList<>(linesOf(order.email()));
    long before = lines.isEmpty() ? 0 : lines.get(lines.size() - 1).unitsSoFar();
    lines.add(new Line(receipt.number(), before + order.quantity()));
    accounts.put(order.email(), List.copyOf(lines));
  }

  public List<Line> linesOf(String email) {
    return accounts.getOrDefault(email, List.of());
  }
}
