package dev.pool.spring.comparison;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The OpenTelemetry Java agent follows tasks with no help from the application. */
class OpenTelemetryAgentTest {
  private static List<String> output;

  @BeforeAll
  static void runUnderTheAgent(@TempDir Path directory) throws Exception {
    Path log = directory.resolve("output");
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-javaagent:target/dependency/opentelemetry-javaagent.jar",
                // With no exporter and no detector of its host, the agent opens no connection.
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                "-Dotel.java.enabled.resource.providers=none",
                "-cp",
                System.getProperty("java.class.path"),
                TracedApplication.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().keySet().removeIf(name -> name.startsWith("OTEL_"));
    Process process = command.start();
    try {
      boolean succeeded = process.waitFor(2, MINUTES) && process.exitValue() == 0;
      output = Files.readAllLines(log);
      assertThat(succeeded).withFailMessage(String.join("\n", output)).isTrue();
    } finally {
      process.destroyForcibly();
    }
  }

  @OnBothSides
  void taskRunsInItsCallersSpan(Side side) {
    assertThatEveryTaskFound(side + " traced ", "the caller's span");
  }

  @OnBothSides
  void spanDoesNotReachTheNextTask(Side side) {
    assertThatEveryTaskFound(side + " untraced ", "no span");
  }

  @OnBothSides
  void tasksThatWaitAtCloseKeepTheirSpans(Side side) {
    assertThatEveryTaskFound(side + " closing ", "the caller's span");
  }

  @OnBothSides
  void eachRunOfARepeatingTaskGetsASpan(Side side) {
    assertThat(output)
        .filteredOn(line -> line.startsWith(side + " repeating "))
        .containsExactly(
            side + " repeating FIXED_RATE: a trace of its own",
            side + " repeating FIXED_DELAY: a trace of its own",
            side
                + " repeating TRIGGER: "
                + side.differs("a span in the caller's trace", "a trace of its own"));
  }

  private static void assertThatEveryTaskFound(String scenario, String span) {
    assertThat(output)
        .filteredOn(line -> line.startsWith(scenario))
        .containsExactlyElementsOf(
            Stream.of(Handover.values())
                .map(handover -> scenario + handover + ": " + span)
                .toList());
  }
}
