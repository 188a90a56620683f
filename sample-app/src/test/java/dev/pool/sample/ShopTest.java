package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import tools.jackson.databind.JsonNode;

class ShopTest extends RunningShop {
  @Test
  void orderRunsOnTheOrdersPool() {
    JsonNode receipt = json(order("ada@example.com", "teapot", 2).body());

    assertThat(receipt.path("item").asString()).isEqualTo("teapot");
    assertThat(receipt.path("thread").asString()).matches("orders-\\d+");
  }

  @Test
  void reportAddsUpWhatTheInjectedExecutorCounted() {
    order("ada@example.com", "cup", 2);
    order("bob@example.com", "cup", 3);
    testPools.awaitIdle();

    JsonNode report = json(get("/reports/sales").body());

    assertThat(report.at("/units/cup").asInt()).isEqualTo(5);
    assertThat(report.path("thread").asString()).matches("reports-\\d+");
  }

  @Test
  void ledgerAddsUpACustomersOrders() {
    order("eve@example.com", "saucer", 2);
    order("eve@example.com", "saucer", 3);
    testPools.awaitIdle();

    assertThat(json(get("/ledger/eve@example.com").body()).valueStream())
        .map(line -> line.path("unitsSoFar").asInt())
        .containsExactly(2, 5);
  }

  @Test
  void bouncedMailRaisesTheAlarmAndKeepsTheOrder() {
    assertThat(order("nobody@example.invalid", "teapot", 1).statusCode()).isEqualTo(200);

    String bounce = "Mail to nobody@example.invalid bounced";
    assertThatThrownBy(testPools::awaitIdle).hasRootCauseMessage(bounce);
    assertThat(get("/alarms").body()).contains(bounce);
    assertThat(json(get("/alarms").body()).at("/0/thread").asString()).startsWith("mail-");
  }

  @ParameterizedTest
  @CsvSource({
    "ada, teapot, 1, email",
    "ada@example.com, ' ', 1, item",
    "ada@example.com, teapot, 0, quantity"
  })
  void badOrderIsRefusedNamingTheField(String email, String item, int quantity, String field) {
    HttpResponse<String> response = order(email, item, quantity);

    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(json(response.body()).path("detail").asString()).startsWith(field);
  }

  @Test
  void fullOrdersPoolAnswers503UntilItIsEnlarged() {
    fill("orders");
    HttpResponse<String> refused = order("ada@example.com", "teapot", 1);
    assertThat(refused.statusCode()).isEqualTo(503);
    assertThat(refused.body()).contains("Pool 'orders'");

    assertThat(post("/actuator/pools/orders", "{\"maxSize\": 20}").statusCode()).isEqualTo(200);

    assertThat(order("ada@example.com", "teapot", 1).statusCode()).isEqualTo(200);
  }

  @Test
  void evictedReportAnswers503InsteadOfHanging() {
    post("/demo/reports/stick", "");
    await().until(() -> pools.get("reports").stats().activeCount() == 1);
    CompletableFuture<HttpResponse<String>> report = startGet("/reports/sales");
    await().until(() -> pools.get("reports").stats().queueSize() == 1);

    for (int i = 0; i < pools.get("reports").settings().queueCapacity(); i++) {
      post("/demo/reports/stick", "");
    }

    assertThat(report.join().statusCode()).isEqualTo(503);
  }

  @Test
  void fullAnalyticsPoolDoesNotHoldUpAnOrder() {
    fill("analytics");
    long dropped = pools.get("analytics").stats().droppedCount();

    assertThat(order("ada@example.com", "teapot", 1).statusCode()).isEqualTo(200);

    assertThat(pools.get("analytics").stats().droppedCount()).isEqualTo(dropped + 1);
  }

  @Test
  void loadForAnUnknownPoolNamesTheKnownOnes() {
    HttpResponse<String> response = post("/demo/ordres/burst", "");

    assertThat(response.statusCode()).isEqualTo(404);
    assertThat(response.body()).contains("ordres", "orders", "mail");
  }

  @Test
  void listensOnLoopbackOnly(@Autowired ServerProperties server) {
    assertThat(server.getAddress()).isNotNull().matches(InetAddress::isLoopbackAddress);
  }
}
