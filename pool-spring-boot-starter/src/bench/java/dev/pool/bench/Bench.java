package dev.pool.bench;

import static java.util.stream.Collectors.joining;

import dev.pool.bench.Suite.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import joptsimple.OptionException;

/** Runs the suite and writes the report. {@code --help} lists the options and workloads. */
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try {
      System.exit(run(arguments));
    } catch (OptionException | IllegalArgumentException mistake) {
      System.err.println(mistake.getMessage());
      System.exit(2);
    }
  }

  private static int run(String[] arguments) throws IOException, InterruptedException {
    CommandLine line = new CommandLine(arguments);
    if (line.wantsHelp()) {
      line.printHelp();
      return 0;
    }
    Path ownJdk = Path.of(System.getProperty("java.home"));
    Path jdk = line.jdk().orElse(ownJdk);
    if (!Files.isDirectory(jdk.resolve("bin"))) {
      throw new IllegalArgumentException("--jdk " + jdk + " is not the home of a JDK.");
    }
    if (!Files.isSameFile(jdk, ownJdk)) {
      return restartOn(jdk, arguments);
    }
    ResultStore store = new ResultStore(line.results());
    boolean allRan = measure(line, store);
    if (line.reports()) {
      new Report(store.load(), Suite.CORES).write(line.page());
      System.out.println("Wrote " + line.page());
    }
    return allRan ? 0 : 1;
  }

  /** JMH picks the forks' flags for the JVM it runs on, so the runner itself changes JDK. */
  private static int restartOn(Path jdk, String[] arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(jdk.resolve("bin/java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Bench.class.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).inheritIO().start().waitFor();
  }

  private static boolean measure(CommandLine line, ResultStore store) throws IOException {
    Rounds rounds = new Rounds(line.jvmArguments());
    boolean allRan = true;
    for (Group group : Suite.GROUPS) {
      for (Workload workload : group.workloads()) {
        List<Contender> contenders = line.contenders(group, workload);
        if (contenders.isEmpty()) {
          continue;
        }
        if (Runtime.version().feature() < workload.minimumJava) {
          System.out.printf("%-20s needs Java %d%n", workload.name, workload.minimumJava);
          continue;
        }
        Result result = rounds.measure(workload, contenders, line.effort(group, workload));
        if (result.hasFailed()) {
          allRan = false;
        } else {
          Row.of(workload, result, List.of()).forEach(Bench::print);
        }
        // A failure too, so that an old figure never stands in for it.
        if (line.saves()) {
          store.save(result);
        }
      }
    }
    return allRan;
  }

  private static void print(Row row) {
    Metric metric = row.target().metric();
    boolean hasOurs = row.contenders().contains(Contender.OURS);
    boolean hasLead = hasOurs && row.bestPeer().isPresent();
    String figures =
        row.contenders().stream()
            .map(
                each -> each.id() + " " + row.figure(each) + (each.isPeer() ? "" : row.range(each)))
            .collect(joining(" | "));
    String name = row.workload().name + (metric == Metric.TIME ? "" : " " + metric);
    String lead = hasLead ? row.leadText() : "-";
    String text = String.format("%-20s lead %-5s target %-5s ", name, lead, row.target().label());
    System.out.println((text + figures).replace('µ', 'u')); // Not every console has a µ.
  }
}
