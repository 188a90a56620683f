package dev.pool.bench.sizing;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Runs the named parts, or all, and prints their tables as docs/sizing.md shows them. */
public final class SizingBench {
  private static final List<String> PARTS =
      List.of("steady", "aside", "changes", "replicas", "hang", "waits", "overhead", "postgres");

  private SizingBench() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Locale.setDefault(Locale.ROOT);
    if (!PARTS.containsAll(List.of(arguments))) {
      System.err.println("The parts are " + PARTS + ".");
      System.exit(2);
    }
    for (String part : arguments.length == 0 ? PARTS : List.of(arguments)) {
      switch (part) {
        case "steady" -> steady();
        case "aside" -> {
          Sweep.printHeader();
          Load.keptAside().forEach(load -> Sweep.sideBySide(load).print());
        }
        case "changes" -> Events.changes();
        case "replicas" -> Events.replicas();
        case "hang" -> Events.hang();
        case "waits" -> LightLoads.waits();
        case "overhead" -> LightLoads.overhead();
        default -> DatabaseClient.compare();
      }
    }
  }

  private static void steady() {
    Sweep.printHeader();
    List<Sweep> sweeps = new ArrayList<>();
    evenAndVaried(Load.WAITS, Load.CONNECTIONS, Load.SLOWS, Load.COLLAPSES, Load.FAILS)
        .forEach(load -> sweeps.add(Sweep.sideBySide(load).print()));
    evenAndVaried(Load.COMPUTES, Load.BOTH)
        .forEach(load -> sweeps.add(Sweep.oneByOne(load).print()));
    Sweep.printMeans(sweeps);
  }

  private static Stream<Load> evenAndVaried(Load... loads) {
    return Stream.of(loads).flatMap(load -> Stream.of(load, load.varied()));
  }

  static void header(String... columns) {
    System.out.println("\n| " + String.join(" | ", columns) + " |");
    System.out.println("|---".repeat(columns.length) + "|");
  }

  @SuppressWarnings("AnnotateFormatMethod")
  static void row(String format, Object... cells) {
    System.out.println("| " + format.formatted(cells) + " |");
  }
}
