package dev.pool.spring.internal.async;

import static dev.pool.spring.Apps.runner;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.Apps;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolTask;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.AliasFor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

@Timeout(120)
public class PoolTaskTest {
  private final ApplicationContextRunner app =
      runner(
          "pool.executors.orders.core-size=4",
          "pool.executors.ranked.core-size=1",
          "pool.executors.ranked.queue-order=priority",
          "quote.timeout= 50ms ");

  public interface HasCustomer {
    String customerId();
  }

  public record Order(String customerId, boolean rush) implements HasCustomer {}

  public record Refund(String customerId) implements HasCustomer {}

  @Retention(RetentionPolicy.RUNTIME)
  @Async("orders")
  @PoolTask
  @interface InTurn {
    @AliasFor(annotation = PoolTask.class, attribute = "key")
    String value();
  }

  static class Directory {
    public String customerOf(String alias) {
      return Map.of("the countess", "ada").get(alias);
    }
  }

  static class Checkout {
    @Async("orders")
    @PoolTask(key = "#order.customerId")
    public Future<?> byName(HasCustomer order, Callable<?> body) throws Exception {
      return completedFuture(body.call());
    }

    @InTurn("#p0")
    public void byMetaAnnotation(String customer, Runnable body) {
      body.run();
    }

    @InTurn("args[0]")
    public void byRoot(String customer, Runnable body) {
      body.run();
    }

    @InTurn("@directory.customerOf(#a0)")
    public void byBean(String alias, Runnable body) {
      body.run();
    }

    @InTurn("#orders.?[rush].![customerId][0]")
    public void bySelection(List<Order> orders, Runnable body) {
      body.run();
    }

    @InTurn("#parts")
    public Future<?> byArray(Callable<?> body, int... parts) throws Exception {
      return completedFuture(body.call());
    }

    @Async("ranked")
    @PoolTask(priority = "#order.rush ? 10 : 0")
    public CompletableFuture<?> rank(Order order, List<String> done) {
      return completedFuture(done.add(order.customerId()));
    }

    @Async("ranked")
    @PoolTask(priority = "#priority")
    public void rankBy(Object priority) {}

    @Async("ranked")
    @PoolTask(timeout = "${quote.timeout}")
    public CompletableFuture<?> quote(Callable<?> body) throws Exception {
      return completedFuture(body.call());
    }
  }

  private ApplicationContextRunner checkout() {
    return app.withBean(Checkout.class).withBean("directory", Directory.class);
  }

  @Test
  void equalKeysTakeTurnsInOrderWhileOthersPass() {
    checkout()
        .run(
            context -> {
              Checkout checkout = context.getBean(Checkout.class);
              List<Integer> done = new CopyOnWriteArrayList<>();
              Order ada = new Order("ada", true);
              try (Gate gate = new Gate()) {
                checkout.byName(ada, gate);
                checkout.byMetaAnnotation("ada", () -> done.add(0));
                checkout.byRoot("ada", () -> done.add(1));
                checkout.byBean("the countess", () -> done.add(2));
                checkout.bySelection(List.of(new Order("bob", false), ada), () -> done.add(3));
                checkout.byName(new Order("bob", false), () -> null).get();
                assertThat(done).isEmpty();
              }
              context.getBean("orders", PoolExecutor.class).forKey("ada").submit(() -> {}).get();
              assertThat(done).containsExactly(0, 1, 2, 3);
            });
  }

  @Test
  void keyStaysRightWhenACompiledExpressionMeetsAnotherClassOrNull() {
    checkout()
        .run(
            context -> {
              Checkout checkout = context.getBean(Checkout.class);
              List<Integer> done = new CopyOnWriteArrayList<>();
              try (Gate gate = new Gate()) {
                checkout.byName(new Refund("ada"), gate);
                for (int i = 0; i < 1000; i++) {
                  int number = i;
                  HasCustomer order = i / 250 == 1 ? new Refund("ada") : new Order("ada", false);
                  checkout.byName(order, () -> done.add(number));
                }
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> checkout.byName(null, gate))
                    .withMessageContaining("Checkout.byName");
                assertThat(done).isEmpty();
              }
              checkout.byName(new Refund("ada"), () -> null).get();
              assertThat(done).isEqualTo(IntStream.range(0, 1000).boxed().toList());
            });
  }

  @Test
  void arraysWithEqualElementsAreOneKey() {
    checkout()
        .run(
            context -> {
              Checkout checkout = context.getBean(Checkout.class);
              try (Gate gate = new Gate()) {
                checkout.byArray(gate, 1, 2);
                Future<?> same = checkout.byArray(() -> null, 1, 2);
                checkout.byArray(() -> null, 1, 3).get();
                gate.entered.await();
                assertThat(context.getBean("orders", PoolExecutor.class).stats().queueSize())
                    .isEqualTo(1);
                assertThat(same).isNotDone();
              }
            });
  }

  @Test
  void nullOrFailingExpressionThrowsToTheCallerAndMakesNoTask() {
    checkout()
        .run(
            context -> {
              Checkout checkout = context.getBean(Checkout.class);
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> checkout.byName(new Order(null, false), () -> null))
                  .withMessageContainingAll("Checkout.byName", "#order.customerId", "is null");
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> checkout.byName(null, () -> null))
                  .withMessageContainingAll("Checkout.byName", "failed");
              for (Object priority : new Object[] {null, "high", Long.MAX_VALUE}) {
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> checkout.rankBy(priority))
                    .withMessageContaining("Checkout.rankBy");
              }
              assertThat(context.getBeansOfType(PoolExecutor.class).values())
                  .allMatch(pool -> pool.stats().acceptedCount() == 0);
            });
  }

  @Test
  void higherPriorityStartsFirst() {
    checkout()
        .run(
            context -> {
              Checkout checkout = context.getBean(Checkout.class);
              List<String> done = new CopyOnWriteArrayList<>();
              Future<?> last;
              try (Gate unused = Gate.occupy(context.getBean("ranked", PoolExecutor.class))) {
                last = checkout.rank(new Order("ada", false), done);
                checkout.rank(new Order("bob", true), done);
              }
              last.get();
              assertThat(done).containsExactly("bob", "ada");
            });
  }

  @Test
  void timeoutFromAPlaceholderTakesAWaitingCallFromTheQueue() {
    checkout()
        .run(
            context -> {
              PoolExecutor pool = context.getBean("ranked", PoolExecutor.class);
              try (Gate unused = Gate.occupy(pool)) {
                assertThatThrownBy(context.getBean(Checkout.class).quote(() -> null)::get)
                    .hasCauseInstanceOf(TimeoutException.class);
                await().atMost(60, SECONDS).until(() -> pool.stats().queueSize() == 0);
              }
            });
  }

  static class Base {
    @Async("orders")
    public Future<?> inherited(String customer, Callable<?> body) throws Exception {
      return completedFuture(body.call());
    }
  }

  @PoolTask(key = "#customer")
  static class WholeClass extends Base {
    @Async("orders")
    @PoolTask
    public Future<String> own() {
      return completedFuture(Apps.threadName());
    }

    public void notAsync() {}
  }

  @Test
  void classAnnotationServesTheAsyncMethodsThatHaveNone() {
    app.withBean(WholeClass.class)
        .run(
            context -> {
              WholeClass service = context.getBean(WholeClass.class);
              try (Gate gate = new Gate()) {
                service.inherited("ada", gate);
                Future<?> second = service.inherited("ada", () -> null);
                assertThat(service.own().get()).startsWith("orders-");
                assertThat(second).isNotDone();
              }
            });
  }

  interface Ledger {
    @Async("orders")
    @PoolTask(key = "#customer")
    Future<?> append(String customer, Callable<?> body) throws Exception;
  }

  static class PlainLedger implements Ledger {
    @Override
    public Future<?> append(String customer, Callable<?> body) throws Exception {
      return completedFuture(body.call());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAsync
  static class InterfaceProxies {}

  @Test
  void worksOnAnInterfaceBehindItsProxy() {
    app.withUserConfiguration(InterfaceProxies.class, PlainLedger.class)
        .run(
            context -> {
              Ledger ledger = context.getBean(Ledger.class);
              assertThat(ledger).isNotInstanceOf(PlainLedger.class);
              try (Gate gate = new Gate()) {
                ledger.append("ada", gate);
                Future<?> second = ledger.append("ada", () -> null);
                ledger.append("bob", () -> null).get();
                assertThat(second).isNotDone();
              }
            });
  }
}
