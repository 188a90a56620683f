package dev.pool.spring.comparison;

import static dev.pool.spring.comparison.App.executorName;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** An asynchronous listener confirms each order once its transaction has committed. */
class TransactionalEventTest {
  private final Database database = new Database();
  private final Gate gate = new Gate();

  record Placed(String item) {}

  static class Confirmer {
    private final JdbcTemplate sql;
    private final Gate gate;

    Confirmer(JdbcTemplate sql, Gate gate) {
      this.sql = sql;
      this.gate = gate;
    }

    @Async("events")
    @TransactionalEventListener
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void confirm(Placed order) {
      gate.pass();
      sql.update("insert into log values (?)", order.item() + " confirmed on " + executorName());
    }
  }

  @BeforeEach
  void createTable() {
    database.sql.execute("create table log (line varchar(100))");
  }

  @OnBothSides
  void listenerHearsOfCommitsAndNotOfRollbacks(Side side) throws Exception {
    gate.open();
    try (App app = start(side)) {
      place(app, "kettle", /* commit= */ false);
      place(app, "teapot", /* commit= */ true);
      App.eventually().until(() -> log().contains("teapot confirmed on events"));
    }
    assertThat(log()).containsExactly("teapot placed", "teapot confirmed on events");
  }

  @OnBothSides
  void everyCommittedOrderIsConfirmedAtClose(Side side) throws Exception {
    try (App app = start(side)) {
      place(app, "kettle", /* commit= */ true);
      place(app, "teapot", /* commit= */ true);
      app.closeWhileHeldAt(gate);
    }
    assertThat(log())
        .containsExactly(
            "kettle placed",
            "teapot placed",
            "kettle confirmed on events",
            "teapot confirmed on events");
  }

  private static void place(App app, String item, boolean commit) {
    app.get(TransactionTemplate.class)
        .executeWithoutResult(
            transaction -> {
              app.get(JdbcTemplate.class).update("insert into log values (?)", item + " placed");
              app.context().publishEvent(new Placed(item));
              if (!commit) {
                transaction.setRollbackOnly();
              }
            });
  }

  private App start(Side side) {
    return database
        .connect(side.with(Confirmer.class))
        .bean("gate", Gate.class, gate)
        .executor("events", 1)
        .finishingWorkAtClose()
        .start();
  }

  private List<String> log() {
    return database.sql.queryForList("select line from log order by _rowid_", String.class);
  }
}
