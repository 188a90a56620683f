package dev.pool.sample.shop;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

@Service
class ReportService {
  record SalesReport(Map<String, Long> units, String thread) {}

  private final SalesCounter sales;

  ReportService(SalesCounter sales) {
    this.sales = sales;
  }

  @Async("reports")
  public CompletableFuture<SalesReport> salesReport() {
    return CompletableFuture.completedFuture(
        new SalesReport(new TreeMap<>(sales.unitsByItem()), Thread.currentThread().getName()));
  }
}
