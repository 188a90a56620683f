package dev.pool.spring.internal.async;

import static dev.pool.spring.Apps.runner;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolTask;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

@Timeout(120)
class PoolTaskTransactionTest {
  private static final List<String> CUSTOMERS = List.of("ada", "bob", "eve");
  private static final int CALLS = 300;

  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  static class Database {
    @Bean
    DataSource dataSource() {
      return new EmbeddedDatabaseBuilder()
          .setType(EmbeddedDatabaseType.H2)
          .generateUniqueName(true)
          .build();
    }

    @Bean
    DataSourceTransactionManager transactionManager(DataSource data) {
      return new DataSourceTransactionManager(data);
    }

    @Bean
    JdbcTemplate jdbc(DataSource data) {
      JdbcTemplate jdbc = new JdbcTemplate(data);
      jdbc.execute("create table ledger (customer text, line int, call int)");
      return jdbc;
    }
  }

  static class Ledger {
    private final JdbcTemplate jdbc;

    Ledger(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    /** Takes no lock, so it numbers a line twice unless the call before has committed. */
    @Async("ledger")
    @PoolTask(key = "#customer")
    @Transactional
    public void append(String customer, int call) {
      Integer line =
          jdbc.queryForObject(
              "select count(*) from ledger where customer = ?", Integer.class, customer);
      jdbc.update("insert into ledger values (?, ?, ?)", customer, line, call);
      if (call % 10 == 0) {
        throw new IllegalStateException("rolled back");
      }
    }
  }

  @Test
  void transactionHasEndedBeforeTheNextCallOfItsKeyStarts() {
    runner(
            "pool.executors.ledger.core-size=8",
            "pool.executors.ledger.uncaught-exception-handler=quiet")
        .withBean("quiet", Thread.UncaughtExceptionHandler.class, () -> (thread, failure) -> {})
        .withUserConfiguration(Database.class)
        .withBean("accounts", Ledger.class)
        .run(
            context -> {
              Ledger ledger = context.getBean(Ledger.class);
              for (String customer : CUSTOMERS) {
                IntStream.range(0, CALLS).forEach(call -> ledger.append(customer, call));
              }
              PoolExecutor pool = context.getBean(PoolExecutor.class);
              assertThat(pool.threadPool().awaitIdle(Duration.ofMinutes(1))).isTrue();

              List<Integer> kept =
                  IntStream.range(0, CALLS).filter(call -> call % 10 != 0).boxed().toList();
              List<Integer> lines = IntStream.range(0, kept.size()).boxed().toList();
              JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
              String query = "select %s from ledger where customer = ? order by line";
              for (String customer : CUSTOMERS) {
                assertThat(jdbc.queryForList(query.formatted("line"), Integer.class, customer))
                    .isEqualTo(lines);
                assertThat(jdbc.queryForList(query.formatted("call"), Integer.class, customer))
                    .isEqualTo(kept);
              }
            });
  }
}
