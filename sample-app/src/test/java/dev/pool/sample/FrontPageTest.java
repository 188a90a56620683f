package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolSettings;
import dev.pool.RejectionPolicy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.support.ui.Select;

/** Uses the front page as a visitor does. */
class FrontPageTest extends OpenPage {
  @Test
  void tasksPassThroughTheFourStagesInOrder() {
    long rejected = pools.get("orders").stats().rejectedCount();
    await().until(() -> pools.get("orders").stats().poolSize() <= 2);

    stick("orders", 2);
    awaitStages("orders", "2 of 2 busy", "0 of 8 waiting", "0 of 2 busy", rejected + " rejected");
    stick("orders", 8);
    awaitStages("orders", "2 of 2 busy", "8 of 8 waiting", "0 of 2 busy", rejected + " rejected");
    stick("orders", 2);
    awaitStages("orders", "2 of 2 busy", "8 of 8 waiting", "2 of 2 busy", rejected + " rejected");
    stick("orders", 1);
    awaitStages(
        "orders", "2 of 2 busy", "8 of 8 waiting", "2 of 2 busy", rejected + 1 + " rejected");

    assertThat(text("#pool-orders .error")).contains("Pool 'orders' rejected a task");
    assertThat(count("#pool-orders .slot.busy")).isEqualTo(4);
    assertThat(count("#pool-orders .slot.waiting")).isEqualTo(8);
  }

  @Test
  void threadsFirstPoolShowsExtraThreadsBeforeTheQueue() {
    assertThat(texts("#pool-analytics h3"))
        .containsExactly("Core threads", "Extra threads", "Queue", "discard");
  }

  @Test
  void burstShowsWhatEachPolicyDid() {
    List<String> names = List.of("orders", "analytics", "reports");
    names.forEach(this::fill);

    names.forEach(name -> press(name, "burst"));
    names.forEach(name -> await().until(() -> count("#pool-" + name + " .tally") == 1));

    assertThat(count("#pool-orders .tasks .refused")).isEqualTo(16);
    assertThat(text("#pool-analytics .tally")).isEqualTo("16 dropped");
    assertThat(texts("#pool-reports .tasks li:not(.dropped)"))
        .containsExactly("13", "14", "15", "16");
    pools.get("reports").reconfigure(settings -> settings.coreSize(5).maxSize(5)); // Drains sooner.
  }

  @Test
  void burstShowsATaskThatRanOnItsCaller() {
    fill("orders");
    pools
        .get("orders")
        .reconfigure(settings -> settings.rejectionPolicy(RejectionPolicy.callerRuns()));
    long rejected = pools.get("orders").stats().rejectedCount();

    press("orders", "burst");
    await().until(() -> pools.get("orders").stats().rejectedCount() > rejected);
    pools.get("orders").reconfigure(settings -> settings.rejectionPolicy(RejectionPolicy.abort()));

    await().until(() -> texts("#pool-orders .tasks .ran-on-caller").contains("1"));
  }

  @Test
  void burstShowsATaskThatWaitedForRoom() {
    fill("mail");
    pools.get("mail").reconfigure(settings -> settings.blockTimeout(PATIENCE));

    press("mail", "burst");
    await().during(Duration.ofSeconds(1)).until(FrontPageTest::isABurstSubmitting);
    pools.get("mail").reconfigure(settings -> settings.coreSize(30).maxSize(30));

    await().until(() -> texts("#pool-mail .tasks .held").contains("1"));
  }

  @Test
  void stallShowsAndClearsOnRelease() {
    stick("reports", 2);
    awaitText("#pool-reports .status", "stalled");

    press("reports", "release");

    awaitText("#pool-reports .status", "idle");
  }

  @Test
  void failingTaskShowsUnderAlarms() {
    press("reports", "fail");

    await().until(() -> text("#alarms").matches("(?s).*on reports-\\d+: .*fails on purpose.*"));
  }

  @Test
  void formRetunesTheRunningPool() {
    type("mail", "coreSize", "6");
    type("mail", "maxSize", "9");
    new Select(find("#pool-mail [name=rejectionPolicy]")).selectByVisibleText("caller-runs");
    find("#pool-mail form button").click();

    awaitText("#pool-mail .policy h3", "caller-runs");
    assertThat(text("#pool-mail .extra output")).isEqualTo("0 of 3 busy");
    assertThat(pools.get("mail").settings().coreSize()).isEqualTo(6);
  }

  @Test
  void refusedSettingShowsItsCauseAndChangesNothing() {
    PoolSettings before = pools.get("orders").settings();
    type("orders", "coreSize", "5");
    find("#pool-orders form button").click();

    await().until(() -> text("#pool-orders .error").contains("below core-size 5"));
    assertThat(pools.get("orders").settings()).isEqualTo(before);
  }

  @Test
  void markupInAFailureStaysText() {
    order("\"<b>bold</b>\"@example.invalid", "teapot", 1);

    await().until(() -> text("#alarms").contains("<b>bold</b>"));
    assertThat(count("#alarms b")).isZero();
  }

  @Test
  void chartsDrawTheQueueAndTheTimes() {
    stick("reports", 3);
    await().until(() -> hasQueueColor("#pool-reports .load canvas"));

    press("reports", "release");

    await().until(() -> hasQueueColor("#pool-reports .times canvas"));
  }

  @ParameterizedTest
  @ValueSource(ints = {360, 1280})
  void pageFitsItsWindow(int width) {
    setWidth(width);

    await()
        .until(
            () ->
                (Boolean)
                    browser.executeScript(
                        "return document.body.scrollWidth <= arguments[0]", width));
    assertThat(find("#pool-orders .load canvas").getSize().width).isGreaterThan(200);
  }

  @Test
  void pageLoadsNothingFromElsewhere() {
    List<?> loaded =
        (List<?>)
            browser.executeScript(
                "return performance.getEntriesByType('resource').map(r => r.name)");

    assertThat(loaded).isNotEmpty().allMatch(url -> url.toString().startsWith(uri("/").toString()));
  }

  private static boolean isABurstSubmitting() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getMethodName().equals("sendOne"));
  }

  private static boolean hasQueueColor(String canvas) {
    String script =
        """
        const [canvas] = arguments;
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return data.some((red, i) => i % 4 === 0 && red > 200 && data[i + 2] < 30);
        """;
    return (Boolean) browser.executeScript(script, find(canvas));
  }
}
