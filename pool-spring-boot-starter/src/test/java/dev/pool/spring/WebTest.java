package dev.pool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps.Orders;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@Timeout(180)
class WebTest {
  @RestController
  record Controller(Orders orders) {
    @GetMapping("/callable")
    Callable<String> callable() {
      return Apps::threadName;
    }

    @GetMapping("/async")
    CompletableFuture<String> async() throws Exception {
      return orders.completable(Apps::threadName);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import({Controller.class, Orders.class})
  static class Application {}

  @Test
  void mvcAsyncRequestsRunOnThePrimaryPool() throws Exception {
    try (var context = start(WebApplicationType.SERVLET)) {
      assertThat(get(context, "/callable")).isEqualTo("web-1");
      assertThat(get(context, "/async")).isEqualTo("orders-1");
    }
  }

  @Test
  void webFluxControllerReturnsAnAsyncResult() throws Exception {
    try (var context = start(WebApplicationType.REACTIVE)) {
      assertThat(get(context, "/async")).isEqualTo("orders-1");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SERVLET", "REACTIVE"})
  void onePathReachesOnePool(WebApplicationType type) throws Exception {
    try (var context = start(type)) {
      String body = "{\"poolName\": \"web\", \"coreSize\": 3}";
      assertThat(post(context, "/actuator/pools/web/", body)).isEqualTo(404);
      assertThat(post(context, "/actuator/pools/orders?poolName=web", body)).isEqualTo(200);

      assertThat(context.getBean("web", PoolExecutor.class).settings().coreSize()).isEqualTo(1);
      assertThat(get(context, "/actuator/pools/orders?poolName=web")).contains("\"coreSize\":3");
    }
  }

  private static ConfigurableApplicationContext start(WebApplicationType type) {
    return new SpringApplicationBuilder(Application.class)
        .web(type)
        .properties(
            "server.address=127.0.0.1",
            "server.port=0",
            "spring.main.banner-mode=off",
            "management.endpoints.web.exposure.include=pools",
            "management.endpoint.pools.access=unrestricted",
            "pool.primary=web",
            "pool.executors.web.core-size=1",
            "pool.executors.orders.core-size=1")
        .run();
  }

  private static String get(ConfigurableApplicationContext context, String path) throws Exception {
    return send(request(context, path)).body();
  }

  private static int post(ConfigurableApplicationContext context, String path, String json)
      throws Exception {
    return send(request(context, path)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json)))
        .statusCode();
  }

  private static HttpRequest.Builder request(ConfigurableApplicationContext context, String path) {
    String port = context.getEnvironment().getProperty("local.server.port");
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
