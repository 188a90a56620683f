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

  private static ConfigurableApplicationContext start(WebApplicationType type) {
    return new SpringApplicationBuilder(Application.class)
        .web(type)
        .properties(
            "server.address=127.0.0.1",
            "server.port=0",
            "spring.main.banner-mode=off",
            "pool.primary=web",
            "pool.executors.web.core-size=1",
            "pool.executors.orders.core-size=1")
        .run();
  }

  private static String get(ConfigurableApplicationContext context, String path) throws Exception {
    String port = context.getEnvironment().getProperty("local.server.port");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }
}
