package dev.pool.sample.shop;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

@Service
class OrderService {
  private final AtomicLong numbers = new AtomicLong();
  private final MailService mail;
  private final SalesCounter sales;
  private final LedgerService ledger;

  OrderService(MailService mail, SalesCounter sales, LedgerService ledger) {
    this.mail = mail;
    this.sales = sales;
    this.ledger = ledger;
  }

  @Async("orders")
  public CompletableFuture<Receipt> place(Order order) {
    String thread = Thread.currentThread().getName();
    Receipt receipt =
        new Receipt(numbers.incrementAndGet(), order.item(), order.quantity(), thread);
    ledger.append(order, receipt);
    mail.confirm(order.email(), receipt);
    sales.count(order);
    return CompletableFuture.completedFuture(receipt);
  }
}
