package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.support.ui.Select;

/** What the page tells the visitor, also when things go wrong, and the adaptive pool. */
class PageFeedbackTest extends OpenPage {
  @Test
  void adaptivePoolFollowsItsService() {
    try {
      find("#pool-shipping [value=SLOW]").click();
      await().until(() -> pools.get("shipping").stats().limit() > 100);
      find("#pool-shipping [value=CONNECTIONS]").click();
      await()
          .until(
              () ->
                  text("#pool-shipping .reason")
                      .matches("Limit held at [1-5]\\d: more threads gave no more throughput."));
    } finally {
      post("/carrier/OFF", "");
    }
  }

  @Test
  void endpointShowsRecentTimes() {
    pools
        .get("orders")
        .submitCompletable(
            () -> {
              Thread.sleep(2);
              return 0;
            })
        .join();

    var orders = json(get("/actuator/pools/orders").body());

    assertThat(orders.at("/recentRun/maxMillis").asDouble()).isGreaterThan(1);
    assertThat(orders.at("/recentWait").propertyNames()).containsExactly("meanMillis", "maxMillis");
  }

  @Test
  void refusalOutlastsOtherMessagesAndTheFormGoesBack() {
    setWidth(360);
    type("orders", "coreSize", "5");
    find("#pool-orders form button").click();
    await().until(() -> text("#pool-orders .applied").contains("below core-size 5"));
    assertThat(
            isTrue(
                "arguments[0].getBoundingClientRect().bottom <= innerHeight + 1",
                "#pool-orders .applied"))
        .isTrue();

    press("orders", "release");

    awaitText("#pool-orders .result", "No task was stuck.");
    assertThat(text("#pool-orders .applied")).contains("below core-size 5");
    assertThat(find("#pool-orders [name=coreSize]").getDomProperty("value")).isEqualTo("2");
  }

  @Test
  void buttonKeepsTheFocusAndItsPlaceAtPhoneWidth() {
    setWidth(360);
    String button = "#pool-reports [data-action=stick]";
    int top = find(button).getLocation().y - find("#pool-reports").getLocation().y;

    stick("reports", 2);
    awaitText("#pool-reports .status", "stalled");

    assertThat(isTrue("arguments[0] === document.activeElement", button)).isTrue();
    assertThat(find(button).getLocation().y - find("#pool-reports").getLocation().y).isEqualTo(top);
  }

  @Test
  void droppedTaskIsNotCalledSent() {
    fill("analytics");

    press("analytics", "fail");
    awaitText("#pool-analytics .result", "The pool is full, and its policy dropped the task.");

    press("analytics", "release");
    awaitText("#pool-analytics .result", "Released the stuck tasks.");
  }

  @Test
  void frozenServerDoesNotLookLive() {
    try {
      delayAnswers(PATIENCE.toMillis() * 2);
      await().until(() -> text("#offline").contains("does not answer"));
    } finally {
      delayAnswers(0);
    }
  }

  @Test
  void blockedSendsShowAndLeaveConnectionsForTheRest() {
    pools.get("mail").reconfigure(settings -> settings.blockTimeout(PATIENCE));
    fill("mail");

    List.of("stick", "fail", "burst").forEach(action -> press("mail", action));
    awaitText("#pool-mail .policy p", "A caller is waiting for room now.");
    press("orders", "stick");

    awaitText("#pool-orders .result", "Not sent: 3 earlier sends are still under way.");
    pools.get("mail").reconfigure(settings -> settings.coreSize(30).maxSize(30));
    await().until(() -> count("#pool-mail .tally") == 1);
  }

  @Test
  void blockTimeoutSurvivesAnotherPolicy() {
    pools.get("mail").reconfigure(settings -> settings.blockTimeout(Duration.ofSeconds(7)));
    await()
        .until(() -> "7s".equals(find("#pool-mail [name=blockTimeout]").getDomProperty("value")));

    for (String policy : List.of("abort", "block")) {
      new Select(find("#pool-mail [name=rejectionPolicy]")).selectByVisibleText(policy);
      find("#pool-mail form button").click();
      awaitText("#pool-mail .policy h3", policy);
      awaitText("#pool-mail .applied", "Applied to the running pool.");
    }

    assertThat(pools.get("mail").settings().blockTimeout()).hasSeconds(7);
  }

  @Test
  void shrunkPoolSaysThatItIsDraining() {
    fill("orders");

    pools.get("orders").reconfigure(settings -> settings.maxSize(3).queueCapacity(2));

    awaitText("#pool-orders .queue output", "8 waiting, draining to 2");
    awaitText("#pool-orders .extra output", "2 of 2 busy, draining");
  }

  private static boolean isTrue(String condition, String selector) {
    return (Boolean) browser.executeScript("return " + condition, find(selector));
  }

  private static void delayAnswers(long millis) {
    browser.executeCdpCommand("Network.enable", Map.of());
    browser.executeCdpCommand(
        "Network.emulateNetworkConditions",
        Map.of(
            "offline", false, "latency", millis, "downloadThroughput", -1, "uploadThroughput", -1));
  }
}
