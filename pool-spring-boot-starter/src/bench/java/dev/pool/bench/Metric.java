package dev.pool.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.openjdk.jmh.results.RunResult;

/** What is read from a JMH run. Less is always better. */
enum Metric {
  /** Elapsed time over the tasks of all callers together. */
  TIME("time"),
  P99("99th percentile"),
  CPU("CPU time"),
  ACTIVE_TIME("time without the wait"),
  BYTES("bytes");

  final String label;

  Metric(String label) {
    this.label = label;
  }

  double read(RunResult run) {
    return switch (this) {
      case TIME -> 1e9 / run.getPrimaryResult().getScore();
      case P99 -> counter(run, "p99");
      case CPU -> counter(run, "cpuNanos") / counter(run, "units");
      case ACTIVE_TIME -> counter(run, "activeNanos") / counter(run, "units");
      case BYTES -> counter(run, "bytes") / counter(run, "units");
    };
  }

  String format(double value) {
    if (this == BYTES) {
      return String.format(Locale.ROOT, "%.1f B", value);
    }
    if (value >= 1e6) {
      return threeDigits(value / 1e6) + " ms";
    }
    return value >= 1e3 ? threeDigits(value / 1e3) + " µs" : threeDigits(value) + " ns";
  }

  static String threeDigits(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  private static double counter(RunResult run, String name) {
    return run.getSecondaryResults().get(name).getScore();
  }
}
