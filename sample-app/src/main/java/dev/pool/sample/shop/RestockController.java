package dev.pool.sample.shop;

import dev.pool.PoolView;
import dev.pool.sample.shop.Wholesaler.Offer;
import java.util.List;
import java.util.TreeMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A report that fans out: it asks the wholesaler about every item that has been sold. */
@RestController
class RestockController {
  private static final int CALLS_AT_ONCE = 3;

  private final SalesCounter sales;
  private final Wholesaler wholesaler;
  private final PoolView analytics;

  RestockController(SalesCounter sales, Wholesaler wholesaler, PoolView analytics) {
    this.sales = sales;
    this.wholesaler = wholesaler;
    this.analytics = analytics;
  }

  /** The pool discards tasks when it is full, but never a line of this report: map waits. */
  @GetMapping("/reports/restock")
  List<Offer> restock() {
    return analytics.map(
        new TreeMap<>(sales.unitsByItem()).entrySet(),
        CALLS_AT_ONCE,
        sold -> wholesaler.offer(sold.getKey(), sold.getValue()));
  }
}
