package dev.pool.bench;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.Map;

/** Every round's reading of one workload on one JDK. A run that failed has none. */
record Result(
    String workload,
    String javaVersion,
    int cores,
    Effort effort,
    List<String> extraJvmArguments,
    Map<Metric, Map<Contender, List<Double>>> readings) {

  int java() {
    return Runtime.Version.parse(javaVersion).feature();
  }

  boolean hasFailed() {
    return readings.isEmpty();
  }

  double median(Metric metric, Contender contender) {
    return Quantiles.median().compute(readings.get(metric).get(contender));
  }

  String conditions() {
    String extra = extraJvmArguments.isEmpty() ? "" : ", " + String.join(" ", extraJvmArguments);
    return "Java " + javaVersion + ", " + cores + " cores, " + effort.describe() + extra;
  }
}
