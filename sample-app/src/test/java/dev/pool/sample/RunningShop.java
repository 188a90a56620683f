package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolSettings;
import dev.pool.spring.PoolExecutor;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The real sample on a free port. Each test leaves the pools idle and as it found them. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
@Timeout(180)
abstract class RunningShop {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final HttpClient http = HttpClient.newHttpClient();

  @Autowired Map<String, PoolExecutor> pools;
  @LocalServerPort private int port;
  private final Map<String, PoolSettings> original = new HashMap<>();

  @BeforeEach
  void rememberSettings() {
    pools.forEach((name, pool) -> original.put(name, pool.settings()));
  }

  @AfterEach
  void restorePools() {
    pools.forEach(
        (name, pool) -> {
          post("/demo/" + name + "/release", "");
          await().until(() -> pool.stats().activeCount() + pool.stats().queueSize() == 0);
          PoolSettings before = original.get(name);
          pool.reconfigure(
              settings ->
                  settings
                      .coreSize(before.coreSize())
                      .maxSize(before.maxSize())
                      .queueCapacity(before.queueCapacity())
                      .rejectionPolicy(before.rejectionPolicy()));
        });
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
