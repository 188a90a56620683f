package dev.pool.spring.comparison;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/**
 * Describes a Boot application. Each side declares the executors and schedulers in its own way, and
 * names their threads after them.
 */
abstract class Setup {
  /** Longer than a test may take, so a close that waits for its deadline fails the test. */
  static final Duration SHUTDOWN_TIMEOUT = Duration.ofHours(1);

  private final SpringApplicationBuilder application = new SpringApplicationBuilder(Root.class);
  private final Set<String> features = new HashSet<>(Set.of("task", "context", "aop"));

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @EnableAsync(proxyTargetClass = true)
  @EnableScheduling
  static class Root {}

  Setup() {
    properties("spring.lifecycle.timeout-per-shutdown-phase=" + SHUTDOWN_TIMEOUT);
  }

  /** Adds an executor beside Boot's. */
  abstract Setup executor(String name, int threads);

  /** Adds the executor that Boot and bare {@code Async} methods use. */
  abstract Setup primaryExecutor(String name, int threads);

  /** Adds a scheduler beside Boot's. */
  abstract Setup scheduler(String name, int threads);

  /** Adds the scheduler that bare {@code Scheduled} methods use. */
  abstract Setup primaryScheduler(String name, int threads);

  /** Makes a close wait for queued tasks and timers, and accept those that they add. */
  abstract Setup finishingWorkAtClose();

  final Setup components(Class<?>... components) {
    application.sources(components);
    return this;
  }

  final <T> Setup bean(String name, Class<T> type, T bean) {
    return beforeRefresh(context -> context.registerBean(name, type, () -> bean));
  }

  final Setup properties(String... properties) {
    application.properties(properties);
    return this;
  }

  /**
   * Turns on the auto-configurations that have one of these words in their package's name. The
   * words are the same on both Boot lines, while the packages are not.
   */
  final Setup features(String... words) {
    Collections.addAll(features, words);
    return this;
  }

  final Setup beforeRefresh(ApplicationContextInitializer<GenericApplicationContext> step) {
    application.initializers(step);
    return this;
  }

  final App start() {
    String unwanted =
        ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(name -> Collections.disjoint(features, List.of(name.split("\\."))))
            .collect(joining(","));
    return new App(
        application
            .web(
                features.contains("servlet") ? WebApplicationType.SERVLET : WebApplicationType.NONE)
            .properties("spring.autoconfigure.exclude=" + unwanted)
            .run());
  }
}
