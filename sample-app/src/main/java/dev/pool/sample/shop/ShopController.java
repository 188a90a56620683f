package dev.pool.sample.shop;

import dev.pool.sample.shop.ReportService.SalesReport;
import jakarta.validation.Valid;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShopController {
  private final OrderService orders;
  private final ReportService reports;

  ShopController(OrderService orders, ReportService reports) {
    this.orders = orders;
    this.reports = reports;
  }

  @PostMapping("/orders")
  CompletableFuture<Receipt> place(@Valid @RequestBody Order order) {
    return orders.place(order);
  }

  @GetMapping("/reports/sales")
  CompletableFuture<SalesReport> salesReport() {
    return reports.salesReport();
  }
}
