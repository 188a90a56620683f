package dev.pool.bench.sizing;

import com.zaxxer.hikari.HikariDataSource;
import dev.pool.Growth;
import dev.pool.spring.PoolAutoConfiguration;
import dev.pool.spring.PoolExecutor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/**
 * A Spring Boot process whose {@code @Async} method queries PostgreSQL through 20 of HikariCP's
 * connections. Each line of its input sets the pool's size, or asks for its totals.
 */
@EnableAsync
@ImportAutoConfiguration(PoolAutoConfiguration.class)
public class DatabaseClient {
  private static final String ADAPTIVE = "adaptive";
  private static final String TOTALS = "totals";
  private static final LongAdder QUERIES = new LongAdder();
  private static final LongAdder RUN_NANOS = new LongAdder();

  /** The sleep stands for the disk and the network, which a server on loopback lacks. */
  private static final String QUERY =
      "select (select sum(total) from orders where customer = ?), pg_sleep(0.005)";

  @Async("queries")
  public void query(JdbcTemplate database, DatabaseClient proxy) {
    long start = System.nanoTime();
    database.queryForList(QUERY, ThreadLocalRandom.current().nextInt(10_000));
    RUN_NANOS.add(System.nanoTime() - start);
    QUERIES.increment();
    proxy.query(database, proxy);
  }

  public static void main(String[] arguments) {
    var context =
        new SpringApplicationBuilder(DatabaseClient.class)
            .web(WebApplicationType.NONE)
            .properties("spring.main.banner-mode=off", "logging.level.root=off")
            .properties("pool.executors.queries.core-size=20")
            .run();
    HikariDataSource connections = new HikariDataSource();
    connections.setJdbcUrl(arguments[0]);
    connections.setMaximumPoolSize(20);
    JdbcTemplate database = new JdbcTemplate(connections);
    DatabaseClient proxy = context.getBean(DatabaseClient.class);
    IntStream.range(0, 1_000).forEach(i -> proxy.query(database, proxy));
    PoolExecutor pool = context.getBean("queries", PoolExecutor.class);
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(line -> obey(line, pool));
    Runtime.getRuntime().halt(0);
  }

  private static void obey(String line, PoolExecutor pool) {
    if (line.equals(ADAPTIVE)) {
      int processors = Runtime.getRuntime().availableProcessors();
      pool.reconfigure(
          live -> live.growth(Growth.ADAPTIVE).coreSize(processors).maxSize(Flood.CEILING));
    } else if (!line.equals(TOTALS)) {
      pool.reconfigure(live -> live.coreSize(Integer.parseInt(line)));
    }
    System.out.println(System.nanoTime() + " " + QUERIES.sum() + " " + RUN_NANOS.sum());
  }

  static void compare() throws IOException {
    List<String> sizes = List.of("8", "12", "20", "32", "200", ADAPTIVE);
    SizingBench.header("Processes", "Size", "Queries per second", "Threads in all", "Least share");
    try (Postgres server = new Postgres()) {
      for (int count : List.of(1, 3)) {
        List<Process> clients = new ArrayList<>();
        try {
          while (clients.size() < count) {
            clients.add(start(server));
          }
          tell(clients, TOTALS);
          Load.sleep(8_000);
          for (String size : sizes) {
            measure(clients, size, size.equals(ADAPTIVE) ? 6 : 0.5, size.equals(ADAPTIVE) ? 5 : 2);
          }
        } finally {
          clients.forEach(client -> client.destroyForcibly().onExit().join());
        }
      }
    }
  }

  private static Process start(Postgres server) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    // Without the second compiler, whose work would go on for minutes and favour the later sizes.
    return new ProcessBuilder(
            java,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classPath,
            DatabaseClient.class.getName(),
            server.url())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private static void measure(List<Process> clients, String size, double warmUp, double seconds)
      throws IOException {
    tell(clients, size);
    Load.sleep(1_000 * warmUp);
    List<Totals> start = tell(clients, TOTALS);
    Load.sleep(1_000 * seconds);
    List<Totals> end = tell(clients, TOTALS);
    List<Totals> each =
        IntStream.range(0, end.size()).mapToObj(i -> end.get(i).since(start.get(i))).toList();
    var rates = each.stream().mapToDouble(Totals::throughput).summaryStatistics();
    SizingBench.row(
        "%d | %s | %.0f | %.0f | %.2f",
        clients.size(),
        size,
        rates.getSum(),
        each.stream().mapToDouble(Totals::threads).sum(),
        rates.getMin() / rates.getAverage());
  }

  private static List<Totals> tell(List<Process> clients, String line) throws IOException {
    List<Totals> answers = new ArrayList<>();
    for (Process client : clients) {
      client.outputWriter().append(line).append('\n').flush();
      String[] counts = client.inputReader().readLine().split(" ", -1);
      answers.add(
          new Totals(
              Long.parseLong(counts[0]), Long.parseLong(counts[1]), 0, Long.parseLong(counts[2])));
    }
    return answers;
  }
}
