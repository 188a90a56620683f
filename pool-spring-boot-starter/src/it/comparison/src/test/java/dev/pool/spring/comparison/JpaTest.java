package dev.pool.spring.comparison;

import static dev.pool.spring.comparison.App.executorName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Hibernate and Spring Data on a database in memory. */
class JpaTest {
  private final Database database = new Database();
  private final Gate gate = new Gate();

  static class Writer {
    private final Notes notes;

    Writer(Notes notes) {
      this.notes = notes;
    }

    @Async("writes")
    @Transactional
    public CompletableFuture<String> write(String text, Runnable beforeCommit) {
      notes.save(new Note(text));
      beforeCommit.run();
      return CompletableFuture.completedFuture(executorName());
    }
  }

  @OnBothSides
  void asyncMethodCommitsOrRollsBackApartFromItsCaller(Side side) throws Exception {
    try (App app = writing(side).start()) {
      Writer writer = app.get(Writer.class);
      IllegalStateException failure = new IllegalStateException("no stock");
      Runnable fail =
          () -> {
            throw failure;
          };

      app.get(TransactionTemplate.class)
          .executeWithoutResult(
              callers -> {
                assertThat(writer.write("kept", () -> {}).join()).isEqualTo("writes");
                callers.setRollbackOnly();
              });
      assertThatThrownBy(writer.write("failed", fail)::join).cause().isSameAs(failure);
    }
    assertThat(stored()).containsExactly("kept");
  }

  @OnBothSides
  void backgroundBootstrapUsesThePrimaryExecutorBesideASecondOne(Side side) throws Exception {
    Setup setup =
        writing(side)
            .primaryExecutor("general", 2)
            // Boot 3.5 reads only the first of these.
            .properties(
                "spring.data.jpa.repositories.bootstrap-mode=deferred",
                "spring.jpa.bootstrap=async");
    try (App app = setup.start()) {
      var bootstrap = app.get(AbstractEntityManagerFactoryBean.class).getBootstrapExecutor();
      assertThat(bootstrap).isNotNull();
      assertThat(bootstrap.submit(App::executorName).get()).isEqualTo("general");
      assertThat(app.get(Writer.class).write("first", () -> {}).get()).isEqualTo("writes");
    }
    assertThat(stored()).containsExactly("first");
  }

  @OnBothSides
  void openAndQueuedTransactionsCommitAtClose(Side side) throws Exception {
    try (App app = writing(side).finishingWorkAtClose().start()) {
      app.get(Writer.class).write("open", gate::pass);
      app.get(Writer.class).write("queued", () -> {});
      app.closeWhileHeldAt(gate);
    }
    assertThat(stored()).containsExactlyInAnyOrder("open", "queued");
  }

  @OnBothSides
  void delayedWritesAreStoredAtClose(Side side) throws Exception {
    try (App app = writing(side).scheduler("ticks", 2).finishingWorkAtClose().start()) {
      Notes notes = app.get(Notes.class);
      for (int i = 0; i < 100; i++) {
        Note note = new Note("note " + i);
        app.scheduler("ticks").schedule(() -> notes.save(note), Instant.now().plusMillis(500));
      }
    }
    assertThat(stored()).hasSize(100);
  }

  @OnBothSides
  void timerThatATaskSetsDuringTheCloseIsRefusedOnlyBySpringsDefaults(Side side) throws Exception {
    CompletableFuture<String> outcome;
    try (App app = writing(side).scheduler("ticks", 1).start()) {
      TaskScheduler ticks = app.scheduler("ticks");
      Notes notes = app.get(Notes.class);
      outcome =
          app.executor("writes")
              .submitCompletable(
                  () -> {
                    gate.pass();
                    try {
                      ticks.schedule(() -> notes.save(new Note("late")), Instant.now()).get();
                      return "accepted";
                    } catch (TaskRejectedException e) {
                      return "refused";
                    }
                  });
      app.closeWhileHeldAt(gate);
    }
    assertThat(outcome).isCompletedWithValue(side.differs("refused", "accepted"));
    assertThat(stored()).isEqualTo(side.differs(List.of(), List.of("late")));
  }

  private Setup writing(Side side) {
    return database
        .connect(side.with(Writer.class))
        .features("jpa", "hibernate")
        .executor("writes", 1);
  }

  private List<String> stored() {
    return database.sql.queryForList("select text from note", String.class);
  }
}
