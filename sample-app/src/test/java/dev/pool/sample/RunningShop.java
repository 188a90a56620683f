package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolSettings;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.test.AutoConfigureTestPools;
import dev.pool.spring.test.TestPools;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The real sample on a free port. The test support puts the pools back after each test. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
@AutoConfigureTestPools
@Timeout(180)
abstract class RunningShop {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final HttpClient http = HttpClient.newHttpClient();

  @Autowired Map<String, PoolExecutor> pools;
  @Autowired TestPools testPools;
  @LocalServerPort private int port;

  @AfterEach
  void releaseStuckTasks() {
    pools.keySet().forEach(name -> post("/demo/" + name + "/release", ""));
    await().until(() -> pools.values().stream().allMatch(RunningShop::isIdle));
  }

  /** A burst's slow tasks may outlast the time that the test support gives them. */
  private static boolean isIdle(PoolExecutor pool) {
    return pool.stats().activeCount() + pool.stats().queueSize() == 0;
  }

  /** Sends stuck tasks until every thread is held and the queue is full. */
  void fill(String name) {
    PoolExecutor pool = pools.get(name);
    PoolSettings settings = pool.settings();
    for (int i = 0; i < settings.maxSize() + settings.queueCapacity(); i++) {
      assertThat(post("/demo/" + name + "/stick", "").statusCode()).isEqualTo(204);
      // Lets a woken thread take its task, so that the next one does not find the queue full.
      await().until(() -> pool.stats().queueSize() == 0 || isEveryThreadBusy(pool));
    }
  }

  private static boolean isEveryThreadBusy(PoolExecutor pool) {
    return pool.stats().activeCount() == pool.stats().poolSize();
  }

  static ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(20)).atMost(PATIENCE);
  }

  static JsonNode json(String text) {
    return JsonMapper.shared().readTree(text);
  }

  URI uri(String path) {
    return URI.create("http://127.0.0.1:" + port + path);
  }

  CompletableFuture<HttpResponse<String>> startGet(String path) {
    HttpRequest request = HttpRequest.newBuilder(uri(path)).timeout(PATIENCE).build();
    return http.sendAsync(request, BodyHandlers.ofString());
  }

  HttpResponse<String> get(String path) {
    return startGet(path).join();
  }

  HttpResponse<String> post(String path, String json) {
    HttpRequest request =
        HttpRequest.newBuilder(uri(path))
            .timeout(PATIENCE)
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(json))
            .build();
    return http.sendAsync(request, BodyHandlers.ofString()).join();
  }

  HttpResponse<String> order(String email, String item, int quantity) {
    Map<String, Object> order = Map.of("email", email, "item", item, "quantity", quantity);
    return post("/orders", JsonMapper.shared().writeValueAsString(order));
  }
}
