package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The front page in headless Chromium. */
abstract class OpenPage extends RunningShop {
  static ChromeDriver browser;

  @BeforeAll
  static void startBrowser() {
    ChromeOptions options = new ChromeOptions().setBinary(Tools.find("chromium").toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium does not start as root without it.
    }
    ChromeDriverService driver =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Tools.find("chromedriver").toFile())
            .build();
    browser = new ChromeDriver(driver, options);
  }

  @AfterAll
  static void stopBrowser() {
    if (browser != null) {
      browser.quit();
    }
  }

  @BeforeEach
  void openPage() {
    setWidth(1280);
    browser.get(uri("/").toString());
    await().until(() -> count(".status.idle") == pools.size());
  }

  /** Headless windows have a least width, so the page is narrowed as a phone's would be. */
  static void setWidth(int width) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 1200, "deviceScaleFactor", 1, "mobile", false));
  }

  static void stick(String pool, int tasks) {
    for (int i = 0; i < tasks; i++) {
      WebElement button = press(pool, "stick");
      await().until(() -> "false".equals(button.getDomAttribute("aria-disabled")));
    }
  }

  static WebElement press(String pool, String action) {
    WebElement button = find("#pool-" + pool + " [data-action=" + action + "]");
    button.click();
    return button;
  }

  static void type(String pool, String setting, String value) {
    WebElement field = find("#pool-" + pool + " [name=" + setting + "]");
    field.clear();
    field.sendKeys(value);
  }

  static void awaitStages(String pool, String... expected) {
    await()
        .untilAsserted(
            () -> assertThat(texts("#pool-" + pool + " output")).containsExactly(expected));
  }

  static void awaitText(String selector, String expected) {
    await().untilAsserted(() -> assertThat(text(selector)).isEqualTo(expected));
  }

  static String text(String selector) {
    return String.join("\n", texts(selector));
  }

  static List<String> texts(String selector) {
    return browser.findElements(By.cssSelector(selector)).stream()
        .map(WebElement::getText)
        .toList();
  }

  static int count(String selector) {
    return browser.findElements(By.cssSelector(selector)).size();
  }

  static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }
}
