package dev.pool.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.not;
import static org.springframework.http.MediaType.APPLICATION_JSON;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.pool.PoolSettings;
import dev.pool.Rejection;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import dev.pool.spring.BootConfigurations;
import dev.pool.spring.PoolRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.ResultActions;
import org.springframework.test.web.servlet.ResultMatcher;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;

@Timeout(120)
@ExtendWith(OutputCaptureExtension.class)
class PoolsEndpointTest {
  private static final String EXPOSED = "management.endpoints.web.exposure.include=pools";
  private static final String WRITABLE = "management.endpoint.pools.access=UNRESTRICTED";

  private final WebApplicationContextRunner application =
      new WebApplicationContextRunner()
          .withConfiguration(
              BootConfigurations.named(
                  "PoolAutoConfiguration",
                  "PoolsEndpointAutoConfiguration",
                  "EndpointAutoConfiguration",
                  "WebEndpointAutoConfiguration",
                  "ManagementContextAutoConfiguration",
                  "ServletManagementContextAutoConfiguration",
                  "DispatcherServletAutoConfiguration",
                  "WebMvcAutoConfiguration",
                  "HttpMessageConvertersAutoConfiguration",
                  "JacksonAutoConfiguration"))
          .withBean("shed", RejectionPolicy.class, () -> Rejection::discard)
          .withPropertyValues(
              "pool.executors.orders.core-size=2",
              "pool.executors.orders.max-size=4",
              "pool.schedulers.ticks.core-size=1");
  private MockMvc http;
  private ThreadPool orders;

  @Test
  void showsSettingsAndCountsOfEveryPool() {
    run(
        () -> {
          orders.execute(() -> {});
          orders.awaitIdle(Duration.ofSeconds(30));

          http.perform(get("/actuator/pools"))
              .andExpectAll(
                  jsonPath("pools.orders.type").value("executor"),
                  jsonPath("pools.orders.state").value("RUNNING"),
                  jsonPath("pools.orders.settings.maxSize").value(4),
                  jsonPath("pools.orders.settings.keepAlive").value("60s"),
                  jsonPath("pools.orders.settings.growth").value("queue-first"),
                  jsonPath("pools.orders.stats.completedCount").value(1),
                  jsonPath("pools.orders.stats.dropped.no-thread").value(0),
                  jsonPath("pools.ticks.type").value("scheduler"));
        },
        EXPOSED);
  }

  @Test
  void explainsTheLimitOfAnAdaptivePool() {
    run(
        () ->
            http.perform(get("/actuator/pools/calls"))
                .andExpectAll(
                    jsonPath("settings.growth").value("adaptive"),
                    jsonPath("settings.maxSize").value(200),
                    jsonPath("stats.limit").value(8),
                    jsonPath("stats.limitReason").value("held at 8: no task waits for a thread"),
                    jsonPath("recentRun").isEmpty()),
        EXPOSED,
        "pool.executors.calls.growth=adaptive",
        "pool.executors.calls.core-size=2");
  }

  private record Payment(
      String card, CompletableFuture<Void> started, CompletableFuture<Void> release)
      implements Runnable {
    @Override
    public void run() {
      started.complete(null);
      release.join();
    }
  }

  @Test
  void showsWhereATaskIsButNotItsArguments() {
    Payment payment =
        new Payment("card-number", new CompletableFuture<>(), new CompletableFuture<>());
    run(
        () -> {
          orders.execute(payment);
          payment.started().get();
          try {
            http.perform(get("/actuator/pools/orders"))
                .andExpectAll(
                    jsonPath("runningTasks[0].thread").value("orders-1"),
                    jsonPath("runningTasks[0].stack", hasItem(containsString("Payment.run"))),
                    content().string(not(containsString(payment.card()))));
          } finally {
            payment.release().complete(null);
          }
        },
        EXPOSED);
  }

  @Test
  void anUnknownPoolIsNotFound() {
    run(
        () -> {
          http.perform(get("/actuator/pools/ordres"))
              .andExpectAll(status().isNotFound(), jsonPath("message", containsString("orders")));
          tune("ordres", "{'coreSize': 1}").andExpect(status().isNotFound());
        },
        EXPOSED,
        WRITABLE);
  }

  @Test
  void isAbsentUnlessExposed() {
    application.run(context -> assertThat(context).doesNotHaveBean(PoolsEndpoint.class));
  }

  @Test
  void tuningNeedsWriteAccess() {
    run(
        () -> {
          tune("orders", "{'coreSize': 1}").andExpect(status().isMethodNotAllowed());
          assertThat(orders.settings().coreSize()).isEqualTo(2);
        },
        EXPOSED);
  }

  @Test
  void bootsGeneralAccessSettingsOpenAndCapTuning() {
    run(
        () -> tune("orders", "{'coreSize': 1}").andExpect(status().isOk()),
        EXPOSED,
        "management.endpoints.access.default=UNRESTRICTED");
    run(
        () -> tune("orders", "{'coreSize': 1}").andExpect(status().isOk()),
        EXPOSED,
        "management.endpoint.pools.enabled=true");
    run(
        () -> tune("orders", "{'coreSize': 1}").andExpect(status().isOk()),
        EXPOSED,
        "management.endpoints.enabled-by-default=true");
    run(
        () -> tune("orders", "{'coreSize': 1}").andExpect(status().isMethodNotAllowed()),
        EXPOSED,
        "management.endpoints.access.default=UNRESTRICTED",
        "management.endpoint.pools.access=READ_ONLY");
    run(
        () -> tune("orders", "{'coreSize': 1}").andExpect(status().isMethodNotAllowed()),
        EXPOSED,
        WRITABLE,
        "management.endpoints.access.max-permitted=READ_ONLY");
  }

  @Test
  void tuningAppliesAndLogsOldAndNewValues(CapturedOutput log) {
    run(
        () -> {
          tune("orders", "{'coreSize': 8, 'max-size': '32', 'runTimeout': '1500ms'}")
              .andExpectAll(
                  status().isOk(),
                  jsonPath("changed.coreSize.from").value(2),
                  jsonPath("changed.coreSize.to").value(8),
                  jsonPath("settings.runTimeout").value("1500ms"));
          assertThat(orders.settings().maxSize()).isEqualTo(32);
          assertThat(log)
              .contains(
                  "Pool 'orders' was tuned through the endpoint: coreSize 2 -> 8, maxSize 4 -> 32, runTimeout none -> 1500ms.");

          tune("orders", "{'runTimeout': 'none'}").andExpect(status().isOk());
          assertThat(orders.settings().runTimeout()).isNull();
        },
        EXPOSED,
        WRITABLE);
  }

  @Test
  void thePolicyChangesInAnyDirection() {
    run(
        () -> {
          tune("orders", "{'blockTimeout': '2s', 'rejectionPolicy': 'block'}")
              .andExpect(status().isOk());
          tune("orders", "{'rejectionPolicy': 'BLOCK'}").andExpect(status().isOk());
          assertThat(orders.settings().rejectionPolicy())
              .isEqualTo(RejectionPolicy.block(Duration.ofSeconds(2)));

          tune("orders", "{'rejectionPolicy': 'abort'}")
              .andExpect(jsonPath("settings.rejectionPolicy").value("abort"));
          tune("orders", "{'rejectionPolicy': 'shed'}")
              .andExpect(jsonPath("settings.rejectionPolicy").value("shed"));
        },
        EXPOSED,
        WRITABLE);
  }

  @Test
  void aBadRequestGetsItsCauseAndChangesNothing() {
    Map<String, String> causes =
        Map.of(
            "'coreSise': 1", "Did you mean coreSize?",
            "'coreSize': 1.5", "whole number",
            "'maxSize': 99999999999", "too large. Use at most 2147483647",
            "'coreSize': null", "no value",
            "'coreSize': 1, 'core-size': 3", "given twice",
            "'coreSize': 5", "below core-size 5",
            "'keepAlive': 60", "unit is missing",
            "'daemon': true", "cannot change on a running pool",
            "'rejectionPolicy': 'drop'", "discard-oldest",
            "'name': 'ticks'", "no such setting");
    run(
        () -> {
          PoolSettings before = orders.settings();
          for (Map.Entry<String, String> bad : causes.entrySet()) {
            tune("orders", "{'queueCapacity': 5, " + bad.getKey() + "}")
                .andExpectAll(
                    status().isBadRequest(), jsonPath("message", containsString(bad.getValue())));
          }
          tune("orders", "{}").andExpect(status().isBadRequest());
          assertThat(orders.settings()).isEqualTo(before);
        },
        EXPOSED,
        WRITABLE);
  }

  @Test
  void onlyThePathNamesThePool() {
    run(
        () -> {
          ResultMatcher[] pathWins = {status().isOk(), jsonPath("name").value("ticks")};
          tune("ticks", "{'poolName': 'orders', 'coreSize': 1}").andExpectAll(pathWins);
          for (String query : List.of("poolName=orders", "poolName=orders&poolName=orders")) {
            tune("ticks?" + query, "{'coreSize': 1}").andExpectAll(pathWins);
            http.perform(get("/actuator/pools/ticks?" + query))
                .andExpect(jsonPath("type").value("scheduler"));
          }
          for (String path : List.of("orders/", "orders/more", "", "other?poolName=orders")) {
            tune(path, "{'coreSize': 1}").andExpect(status().isNotFound());
            http.perform(get("/actuator/pools/" + path)).andExpect(status().isNotFound());
          }
          http.perform(get("/actuator"))
              .andExpect(jsonPath("_links.pools-poolName.href", containsString("/{poolName}")));
          assertThat(orders.settings().coreSize()).isEqualTo(2);
        },
        EXPOSED,
        WRITABLE);
  }

  @Test
  void aPoolWithADotOrAnUmlautInItsNameCanBeTuned() {
    run(
        () -> {
          for (String name : List.of("order.io", "bücher")) {
            tune(name, "{'coreSize': 3}")
                .andExpectAll(status().isOk(), jsonPath("name").value(name));
          }
        },
        EXPOSED,
        WRITABLE,
        "pool.executors[order.io].core-size=1",
        "pool.executors[bücher].core-size=1");
  }

  private ResultActions tune(String pool, String json) throws Exception {
    return http.perform(
        post("/actuator/pools/" + pool)
            .contentType(APPLICATION_JSON)
            .content(json.replace('\'', '"')));
  }

  private void run(Executable test, String... properties) {
    application
        .withPropertyValues(properties)
        .run(
            context -> {
              http = MockMvcBuilders.webAppContextSetup(context).build();
              orders = context.getBean(PoolRegistry.class).pools().get("orders");
              test.execute();
            });
  }
}
