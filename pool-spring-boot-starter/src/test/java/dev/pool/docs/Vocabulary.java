package dev.pool.docs;

import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.spring.PoolExecutor;
import java.time.YearMonth;
import java.util.List;

/** What the docs' examples may name without declaring it. They are compiled, and never run. */
abstract class Vocabulary {
  /** What they may use without an import. */
  static final List<String> IMPORTS =
      List.of(
          "dev.pool.*",
          "dev.pool.spring.*",
          "java.time.*",
          "java.util.*",
          "java.util.concurrent.*",
          "java.util.function.*",
          "org.springframework.beans.factory.annotation.*",
          "org.springframework.context.annotation.*",
          "org.springframework.core.task.*",
          "org.springframework.scheduling.*",
          "org.springframework.scheduling.annotation.*",
          "org.springframework.stereotype.*",
          "static java.util.concurrent.TimeUnit.*");

  ThreadPool pool;
  PoolExecutor orders;
  ScheduledThreadPool ticks;

  Order order;
  List<Order> basket;
  Gateway gateway;
  Prices prices;
  YearMonth month;
  String address;
  Mail passwordReset;
  Mail newsletter;

  record Order(long customerId) {}

  record Receipt() {}

  record Quote() {}

  record Report() {}

  record Mail() {}

  interface Gateway {
    Receipt charge(Order order);

    void settle();
  }

  interface Prices {
    void refresh();
  }

  abstract Receipt charge(Order order);

  abstract Quote price(Order order);

  abstract void appendToLedger(Order order);

  abstract void remind(Order order);

  abstract Report build(YearMonth month);

  abstract List<String> loadRows();

  abstract Report render(List<String> rows);

  abstract void store(String row) throws Exception;

  abstract void show(Quote quote, Report report);

  abstract void send(Mail mail);
}
