package dev.pool.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Measures a workload. Contenders take turns, so that a slow spell of the machine hits them all.
 */
final class Rounds {
  /** Two, because the end of the first makes the JVM recompile the measuring loop. */
  private static final int WARM_UP_ITERATIONS = 2;

  private static final long HANG_MILLIS = 30_000;

  private final ScheduledExecutorService watchdog = TimerBenchmarks.jdkScheduler(1);
  private final List<String> extraJvmArguments;

  /** Found once, here, so that every contender's tasks do the very same work. */
  private final double tokensPerMicro = calibrate();

  Rounds(List<String> extraJvmArguments) {
    this.extraJvmArguments = extraJvmArguments;
  }

  Result measure(Workload workload, List<Contender> contenders, Effort effort) {
    Map<Metric, Map<Contender, List<Double>>> readings;
    try {
      readings = read(workload, contenders, effort);
    } catch (RunnerException failure) {
      failure.printStackTrace();
      readings = Map.of();
    }
    String java = System.getProperty("java.version");
    return new Result(workload.name, java, Suite.CORES, effort, extraJvmArguments, readings);
  }

  private Map<Metric, Map<Contender, List<Double>>> read(
      Workload workload, List<Contender> contenders, Effort effort) throws RunnerException {
    Map<Metric, Map<Contender, List<Double>>> readings = new EnumMap<>(Metric.class);
    List<Contender> order = new ArrayList<>(contenders);
    for (int round = 0; round < effort.rounds(); round++) {
      for (Contender contender : order) {
        RunResult run = fork(workload, contender, effort);
        for (Target target : workload.targets) {
          readings
              .computeIfAbsent(target.metric(), metric -> new EnumMap<>(Contender.class))
              .computeIfAbsent(contender, first -> new ArrayList<>())
              .add(target.metric().read(run));
        }
      }
      Collections.rotate(order, 1);
    }
    return readings;
  }

  private RunResult fork(Workload workload, Contender contender, Effort effort)
      throws RunnerException {
    int warmUpMillis = effort.warmUpMillis() * workload.warmUpFactor;
    int measureMillis = effort.measureMillis() * workload.measureFactor;
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(workload.benchmark) + "$")
            .param("contender", contender.name())
            .param("tokens", Long.toString(Math.round(workload.computeMicros * tokensPerMicro)))
            .threads(workload.callers)
            .operationsPerInvocation(workload.tasksPerCall)
            .mode(Mode.Throughput)
            .timeUnit(TimeUnit.SECONDS)
            .forks(1)
            .jvmArgs(jvmArguments(workload).toArray(String[]::new))
            .warmupIterations(WARM_UP_ITERATIONS)
            .warmupTime(TimeValue.milliseconds(warmUpMillis / WARM_UP_ITERATIONS))
            .measurementIterations(1)
            .measurementTime(TimeValue.milliseconds(measureMillis))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    workload.parameters.forEach(options::param);
    // JMH's own time limit does not end an iteration whose call never returns.
    long limit = HANG_MILLIS + warmUpMillis + measureMillis;
    Future<?> alarm = watchdog.schedule(Rounds::killFork, limit, TimeUnit.MILLISECONDS);
    try {
      return new Runner(options.build()).runSingle();
    } catch (RunnerException e) {
      throw new RunnerException(workload.name + " failed for " + contender.id(), e);
    } finally {
      alarm.cancel(false);
    }
  }

  private List<String> jvmArguments(Workload workload) {
    String heap = workload.heapMegabytes + "m";
    // Untouched heap would charge page faults to whoever allocates, which is mostly the peers.
    List<String> arguments =
        new ArrayList<>(
            List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch", "-XX:+UseG1GC"));
    if (Runtime.version().feature() >= 24) {
      arguments.add("--sun-misc-unsafe-memory-access=allow"); // Or JMH draws a warning in each JVM.
    }
    arguments.addAll(extraJvmArguments);
    return arguments;
  }

  private static void killFork() {
    System.err.println("The benchmark's JVM hangs; ending it.");
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
  }

  private static double calibrate() {
    int tokens = 10_000;
    long leastNanos = Long.MAX_VALUE;
    for (int attempt = 0; attempt < 5_000; attempt++) {
      long start = System.nanoTime();
      Blackhole.consumeCPU(tokens);
      leastNanos = Math.min(leastNanos, System.nanoTime() - start);
    }
    return tokens * 1e3 / leastNanos;
  }
}
