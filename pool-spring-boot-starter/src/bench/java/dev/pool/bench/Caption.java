package dev.pool.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The line under a table that says how each workload was measured on one JDK. */
final class Caption {
  private static final String MISSING = "Not measured";
  private static final Splitter SENTENCES =
      Splitter.onPattern("\\.( (?=Java \\d|" + MISSING + ")|$)").omitEmptyStrings();
  private static final Pattern CORES = Pattern.compile(", (\\d+) cores, ");

  private Caption() {}

  /** Returns the conditions of each workload that has figures above this caption. */
  static Map<Workload, String> read(String caption, List<Workload> shown) {
    Map<Workload, String> conditions = new HashMap<>();
    for (String sentence : SENTENCES.split(caption)) {
      int names = sentence.indexOf(": `");
      for (Workload workload : shown) {
        if (names < 0) {
          conditions.put(workload, sentence);
        } else if (sentence.contains(name(workload))) {
          conditions.put(workload, sentence.substring(0, names));
        }
      }
    }
    return conditions;
  }

  /** Says how the workloads were measured, and which of {@code all} are missing. */
  static String write(Map<Workload, String> conditions, List<Workload> all, int java) {
    Map<String, List<Workload>> alike =
        all.stream()
            .filter(conditions::containsKey)
            .collect(groupingBy(conditions::get, LinkedHashMap::new, toList()));
    List<String> sentences = new ArrayList<>();
    alike.forEach((how, some) -> sentences.add(alike.size() == 1 ? how : how + names(some)));
    int cores = alike.keySet().stream().mapToInt(Caption::cores).max().orElse(0);
    List<Workload> missing =
        all.stream()
            .filter(each -> each.minimumJava <= java && each.fits(cores))
            .filter(each -> !conditions.containsKey(each))
            .toList();
    if (!missing.isEmpty()) {
      sentences.add(MISSING + names(missing));
    }
    return String.join(". ", sentences) + ".";
  }

  /** The size of the machine in what {@link Result#conditions} wrote. */
  static int cores(String conditions) {
    Matcher cores = CORES.matcher(conditions);
    if (!cores.find()) {
      throw new IllegalArgumentException("The page has a caption with no cores: " + conditions);
    }
    return Integer.parseInt(cores.group(1));
  }

  private static String names(List<Workload> workloads) {
    return workloads.stream().map(Caption::name).collect(joining(", ", ": ", ""));
  }

  private static String name(Workload workload) {
    return "`" + workload.name + "`";
  }
}
