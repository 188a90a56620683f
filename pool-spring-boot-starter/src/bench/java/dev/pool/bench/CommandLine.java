package dev.pool.bench;

import static java.util.Objects.requireNonNullElse;

import dev.pool.bench.Suite.Group;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import joptsimple.ArgumentAcceptingOptionSpec;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** What the user asked for. */
final class CommandLine {
  private static final Effort THOROUGH = new Effort(5, 2_000, 2_000);

  private final OptionParser parser = new OptionParser(false);
  private final OptionSpec<String> groups = names("group", "Run only these groups");
  private final OptionSpec<String> workloads = names("workload", "Run only these workloads");
  private final OptionSpec<String> contenders = names("contender", "Run only these; save nothing");
  private final OptionSpec<Void> thorough = parser.accepts("thorough", THOROUGH.describe());
  private final OptionSpec<Integer> rounds = number("rounds", "JVMs per contender and workload");
  private final OptionSpec<Integer> warmUp = number("warm-up", "Milliseconds of warm-up per JVM");
  private final OptionSpec<Integer> time = number("time", "Milliseconds measured per JVM");
  private final OptionSpec<String> jdk = text("jdk", "Home of the JDK to measure on");
  private final OptionSpec<String> jvmArguments = text("jvm-arg", "A further flag for every JVM");
  private final OptionSpec<String> results =
      text("results", "Where results are kept").defaultsTo("target/bench");
  private final OptionSpec<String> page =
      text("page", "The page to rewrite").defaultsTo("docs/performance.md");
  private final OptionSpec<Void> noReport = parser.accepts("no-report", "Leave the page alone");
  private final OptionSpec<Void> reportOnly = parser.accepts("report-only", "Measure nothing");
  private final OptionSpec<Void> help = parser.accepts("help", "List options and workloads");
  private final OptionSet given;

  CommandLine(String[] arguments) {
    given = parser.parse(arguments);
    if (!given.nonOptionArguments().isEmpty()) {
      throw new IllegalArgumentException("Not an option: " + given.nonOptionArguments().get(0));
    }
    requireKnown(groups, Suite.GROUPS.stream().map(Group::name));
    requireKnown(workloads, Suite.GROUPS.stream().flatMap(CommandLine::workloadNames));
    requireKnown(contenders, Stream.of(Contender.values()).map(Contender::id));
  }

  /** Returns who runs this workload: nobody, if it was not asked for. */
  List<Contender> contenders(Group group, Workload workload) {
    if (given.has(reportOnly)
        || !workload.fits(Suite.CORES)
        || !admits(groups, group.name())
        || !admits(workloads, workload.name)) {
      return List.of();
    }
    return Stream.concat(Stream.of(Contender.OURS), workload.rivals.stream())
        .filter(contender -> admits(contenders, contender.id()) && contender.runsOnThisJava())
        .toList();
  }

  Effort effort(Group group, Workload workload) {
    int usualRounds = workload.oneRound ? 1 : group.rounds();
    Effort preset = given.has(thorough) ? THOROUGH : new Effort(usualRounds, 700, 300);
    return new Effort(
        requireNonNullElse(given.valueOf(rounds), preset.rounds()),
        requireNonNullElse(given.valueOf(warmUp), preset.warmUpMillis()),
        requireNonNullElse(given.valueOf(time), preset.measureMillis()));
  }

  /** A saved result always has all its contenders from one run. */
  boolean saves() {
    return !given.has(contenders);
  }

  boolean reports() {
    return saves() && !given.has(noReport);
  }

  Optional<Path> jdk() {
    return Optional.ofNullable(given.valueOf(jdk)).map(Path::of);
  }

  List<String> jvmArguments() {
    return given.valuesOf(jvmArguments);
  }

  Path results() {
    return Path.of(given.valueOf(results));
  }

  Path page() {
    return Path.of(given.valueOf(page));
  }

  boolean wantsHelp() {
    return given.has(help);
  }

  void printHelp() throws IOException {
    parser.printHelpOn(System.out);
    for (Group group : Suite.GROUPS) {
      System.out.printf("%nGroup %s%n", group.name());
      runnable(group).forEach(each -> System.out.printf("  %-20s %s%n", each.name, each.title));
    }
  }

  private boolean admits(OptionSpec<String> filter, String name) {
    return !given.has(filter) || given.valuesOf(filter).contains(name);
  }

  private void requireKnown(OptionSpec<String> filter, Stream<String> names) {
    List<String> known = names.toList();
    for (String name : given.valuesOf(filter)) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(
            "There is no " + filter.options().get(0) + " '" + name + "'. Choose from " + known);
      }
    }
  }

  private static Stream<String> workloadNames(Group group) {
    return runnable(group).map(workload -> workload.name);
  }

  private static Stream<Workload> runnable(Group group) {
    return group.workloads().stream().filter(workload -> workload.fits(Suite.CORES));
  }

  private ArgumentAcceptingOptionSpec<String> text(String option, String meaning) {
    return parser.accepts(option, meaning).withRequiredArg();
  }

  private OptionSpec<String> names(String option, String meaning) {
    return text(option, meaning).withValuesSeparatedBy(',').describedAs("a,b");
  }

  private OptionSpec<Integer> number(String option, String meaning) {
    return text(option, meaning).ofType(Integer.class);
  }
}
