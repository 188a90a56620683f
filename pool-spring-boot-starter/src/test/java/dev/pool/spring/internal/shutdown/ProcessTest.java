package dev.pool.spring.internal.shutdown;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolAutoConfiguration;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolScheduler;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What shows only in a JVM of its own: signals, exiting and a smaller class path. */
@Timeout(240)
class ProcessTest {
  private static final int ROWS = 300;
  private static final Pattern OPTIONAL_LIBRARIES =
      Pattern.compile(
          "actuator|micrometer-(?!observation|commons)|context-propagation|spring-cloud");

  @TempDir Path folder;
  private Process process;

  @AfterEach
  void endProcess() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  /** Accepts rows whose tasks cannot start before the pools are draining. */
  @EnableAutoConfiguration
  @Import(Orders.class)
  static class Server {
    public static void main(String[] arguments) throws Exception {
      ConfigurableApplicationContext context = SpringApplication.run(Server.class, arguments);
      JdbcTemplate database = context.getBean(JdbcTemplate.class);
      PoolLifecycle lifecycle = context.getBean(PoolLifecycle.class);
      PoolExecutor audit = context.getBean("audit", PoolExecutor.class);
      database.execute("create table entries (id int primary key)");
      for (int i = 0; i < ROWS; i++) {
        int id = i;
        context
            .getBean(Orders.class)
            .run(
                () -> {
                  while (lifecycle.isRunning()) {
                    Thread.sleep(10);
                  }
                  database.update("insert into entries values (?)", id);
                  return audit.submit(
                      () -> database.update("insert into entries values (?)", ROWS + id));
                });
      }
      System.out.println("all accepted");
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "has no SIGTERM")
  void everyAcceptedRowIsWrittenAfterSigterm() throws Exception {
    String url = "jdbc:h2:file:" + folder.resolve("db") + ";DB_CLOSE_ON_EXIT=FALSE";
    start(
        Server.class,
        jar -> true,
        "--spring.datasource.url=" + url,
        "--spring.datasource.username=sa",
        "--server.address=127.0.0.1",
        "--server.port=0",
        "--pool.executors.audit.core-size=2",
        "--pool.shutdown-timeout=3m");
    awaitOutput("all accepted");

    process.toHandle().destroy();
    process.waitFor();

    JdbcTemplate database = new JdbcTemplate(new DriverManagerDataSource(url, "sa", ""));
    assertThat(database.queryForObject("select count(*) from entries", Integer.class))
        .isEqualTo(2 * ROWS);
    assertThat(output())
        .containsSubsequence("Graceful shutdown complete", "HikariPool-1 - Shutdown initiated");
  }

  /** Its main thread ends at once. Its task, and then a timer, end when the test says so. */
  @ImportAutoConfiguration({TaskExecutionAutoConfiguration.class, PoolAutoConfiguration.class})
  @Import(Orders.class)
  static class CommandLine {
    public static void main(String[] arguments) throws Exception {
      var context =
          new SpringApplicationBuilder(CommandLine.class)
              .web(WebApplicationType.NONE)
              .run(arguments);
      PoolScheduler ticks = context.getBean(PoolScheduler.class);
      Thread main = Thread.currentThread();
      context
          .getBean(Orders.class)
          .run(
              () -> {
                main.join();
                System.out.println("main has returned");
                System.in.read();
                System.out.println("task done, closing: " + context.isClosed());
                return ticks.schedule(
                    () -> System.out.println("timer done, closing: " + context.isClosed()),
                    1,
                    SECONDS);
              });
    }
  }

  @Test
  void commandLineApplicationWithoutMicrometerExitsOnceItsWorkIsDoneAndNotBefore()
      throws Exception {
    start(
        CommandLine.class,
        OPTIONAL_LIBRARIES.asPredicate().negate(),
        "--pool.schedulers.ticks.core-size=1",
        "--pool.shutdown-timeout=0s");
    awaitOutput("main has returned");
    assertThat(process.waitFor(1, SECONDS)).as("exited while its task ran").isFalse();

    process.getOutputStream().close();

    assertThat(process.waitFor()).isZero();
    assertThat(output()).contains("task done, closing: false", "timer done, closing: false");
  }

  @Test
  void contextAllWithoutItsLibraryNamesTheDependency() throws Exception {
    start(
        CommandLine.class,
        OPTIONAL_LIBRARIES.asPredicate().negate(),
        "--pool.defaults.context=all");
    assertThat(process.waitFor()).isNotZero();
    assertThat(output())
        .contains("APPLICATION FAILED TO START", "io.micrometer:context-propagation");
  }

  private void start(Class<?> main, Predicate<String> jars, String... arguments)
      throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> jars.test(Path.of(entry).getFileName().toString()))
            .collect(Collectors.joining(File.pathSeparator));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(
            java, "-XX:TieredStopAtLevel=1", main.getName(), "--pool.executors.orders.core-size=2");
    builder.command().addAll(List.of(arguments));
    builder.environment().put("CLASSPATH", classPath);
    process =
        builder.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
  }

  private void awaitOutput(String text) throws IOException {
    await().atMost(180, SECONDS).until(() -> output().contains(text) || !process.isAlive());
    assertThat(output()).contains(text);
  }

  private String output() throws IOException {
    return Files.readString(folder.resolve("log"));
  }
}
