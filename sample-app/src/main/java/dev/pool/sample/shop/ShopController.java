package dev.pool.sample.shop;

import dev.pool.sample.shop.ReportService.SalesReport;
import jakarta.validation.Valid;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShopController {
  private final OrderService orders;
  private final ReportService reports;
  private final LedgerService ledger;

  ShopController(OrderService orders, ReportService reports, LedgerService ledger) {
    this.orders = orders;
    this.reports = reports;
    this.ledger = ledger;
  }

  @PostMapping("/orders")
  CompletableFuture<Receipt> place(@Valid @RequestBody Order order) {
    return orders.place(order);
  }

  @GetMapping("/ledger/{email}")
  List<LedgerService.Line> ledger(@PathVariable String email) {
    return ledger.linesOf(email);
  }

  @GetMapping("/reports/sales")
  CompletableFuture<SalesReport> salesReport() {
    return reports.salesReport();
  }
}
