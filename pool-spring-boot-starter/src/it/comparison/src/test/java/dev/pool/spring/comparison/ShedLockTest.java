package dev.pool.spring.comparison;

import static dev.pool.spring.comparison.App.eventually;
import static dev.pool.spring.comparison.App.executorName;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockAssert;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock.InterceptMode;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.Scheduled;

/** Several applications have the same cron method, and share ShedLock's table. */
class ShedLockTest {
  private final Database database = new Database();
  private final Fleet fleet = new Fleet();

  static final class Fleet {
    final Gate gate = new Gate();
    final Queue<String> runs = new ConcurrentLinkedQueue<>();
    final Set<LockProvider> refused = ConcurrentHashMap.newKeySet();

    void settle() {
      LockAssert.assertLocked();
      gate.pass();
      runs.add(executorName());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableSchedulerLock(defaultLockAtMostFor = "1h")
  static class AroundTheMethod {}

  /** ShedLock's older way: a proxy of the scheduler finds the method in each task. */
  @Configuration(proxyBeanMethods = false)
  @EnableSchedulerLock(defaultLockAtMostFor = "1h", interceptMode = InterceptMode.PROXY_SCHEDULER)
  @SuppressWarnings({"deprecation", "removal"})
  static class AroundTheScheduler {}

  @Configuration(proxyBeanMethods = false)
  static class Locks {
    @Bean
    LockProvider lockProvider(DataSource database, Fleet fleet) {
      LockProvider table = new JdbcTemplateLockProvider(database);
      return request -> {
        var lock = table.lock(request);
        if (lock.isEmpty()) {
          fleet.refused.add(table);
        }
        return lock;
      };
    }
  }

  static class Settlement {
    private final Fleet fleet;

    Settlement(Fleet fleet) {
      this.fleet = fleet;
    }

    @Scheduled(cron = "* * * * * *", scheduler = "ticks")
    @SchedulerLock(name = "settle", lockAtLeastFor = "${hold}")
    public void settle() {
      fleet.settle();
    }
  }

  static class BareSettlement {
    private final Fleet fleet;

    BareSettlement(Fleet fleet) {
      this.fleet = fleet;
    }

    @Scheduled(cron = "* * * * * *")
    @SchedulerLock(name = "settle", lockAtLeastFor = "${hold}")
    public void settle() {
      fleet.settle();
    }
  }

  @BeforeEach
  void createTable() {
    database.sql.execute(
        "create table shedlock (name varchar(64) primary key, lock_until timestamp,"
            + " locked_at timestamp, locked_by varchar(255))");
  }

  @OnBothSides
  void cronMethodRunsOnceInAFleet(Side side) throws Exception {
    assertThatAFleetRunsOnce(() -> named(side));
  }

  @OnBothSides
  void bareCronMethodRunsOnceOnThePrimaryScheduler(Side side) throws Exception {
    assertThatAFleetRunsOnce(
        () -> side.with(AroundTheMethod.class, BareSettlement.class).primaryScheduler("ticks", 1));
  }

  @OnBothSides
  void cronMethodRunsOnceBehindAProxyOfTheScheduler(Side side) throws Exception {
    assertThatAFleetRunsOnce(
        () ->
            side.with(AroundTheScheduler.class, BareSettlement.class).primaryScheduler("ticks", 1));
  }

  @OnBothSides
  void runInHandAtCloseFinishesAndFreesTheLock(Side side) throws Exception {
    try (App leaving = start(named(side), "0s")) {
      leaving.closeWhileHeldAt(fleet.gate);
    }
    assertThat(fleet.runs).containsExactly("ticks");
    try (App unusedSuccessor = start(named(side), "0s")) {
      eventually().until(() -> fleet.runs.size() > 1);
    }
  }

  private void assertThatAFleetRunsOnce(Supplier<Setup> member) throws Exception {
    fleet.gate.open();
    try (App unusedFirst = start(member.get(), "1h");
        App unusedSecond = start(member.get(), "1h");
        App unusedThird = start(member.get(), "1h")) {
      // The winner is refused too, at its next time.
      eventually().until(() -> fleet.refused.size() == 3);
    }
    assertThat(fleet.runs).containsExactly("ticks");
  }

  private static Setup named(Side side) {
    return side.with(AroundTheMethod.class, Settlement.class).scheduler("ticks", 1);
  }

  private App start(Setup setup, String hold) {
    return database
        .connect(setup.components(Locks.class))
        .properties("hold=" + hold)
        .bean("fleet", Fleet.class, fleet)
        .start();
  }
}
