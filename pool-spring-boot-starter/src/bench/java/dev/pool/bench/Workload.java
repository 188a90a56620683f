package dev.pool.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One benchmark method with its parameters, contenders and targets. Only the suite edits it. */
final class Workload {
  final String name;
  final String title;
  final String benchmark;
  final Map<String, String> parameters = new HashMap<>();
  List<Contender> rivals = List.of();
  List<Target> targets = List.of(Target.none(Metric.TIME));
  int callers = 1;
  int tasksPerCall = 1;
  double computeMicros;
  int heapMegabytes = 256;
  int warmUpFactor = 1;
  int measureFactor = 1;
  int minimumJava = 17;
  boolean oneRound;

  /** Its point on a scaling curve, or 0. */
  private int width;

  Workload(String name, String title, Class<?> benchmarks, String method) {
    this.name = name;
    this.title = title;
    this.benchmark = benchmarks.getName() + "." + method;
  }

  /** The title of this target's row. */
  String title(Target target) {
    return title + (targets.size() > 1 ? ": " + target.metric().label : "");
  }

  List<String> titles() {
    return targets.stream().map(this::title).toList();
  }

  boolean isOnCurve() {
    return width > 0;
  }

  /** Whether such a machine runs it: a curve doubles its width, and ends at the cores. */
  boolean fits(int cores) {
    return !isOnCurve() || width == cores || (width < cores && Integer.bitCount(width) == 1);
  }

  Workload width(int width) {
    this.width = width;
    return this;
  }

  /** Sets the JMH parameter of this name. */
  Workload with(String parameter, Object value) {
    parameters.put(parameter, value.toString());
    return this;
  }

  Workload against(List<Contender> rivals) {
    this.rivals = rivals;
    return this;
  }

  Workload targets(Target... targets) {
    this.targets = List.of(targets);
    return this;
  }

  Workload lead(double lead) {
    return targets(Target.lead(Metric.TIME, lead));
  }

  Workload callers(int callers) {
    this.callers = callers;
    return this;
  }

  /** Sets the tasks that one caller sends before it waits. */
  Workload size(int tasks) {
    tasksPerCall = tasks;
    return with("size", tasks);
  }

  Workload chains(int chains, int stages) {
    tasksPerCall = chains * stages;
    return with("chains", chains).with("size", stages);
  }

  Workload computing(double micros) {
    computeMicros = micros;
    return this;
  }

  Workload largeHeap() {
    heapMegabytes = 768;
    return this;
  }

  /** For Spring and for chains, which keep the compiler busy for two seconds. */
  Workload longWarmUp() {
    warmUpFactor = 4;
    return this;
  }

  /** Pool's watch looks once a second: its first look is warm-up, and a later one is measured. */
  Workload spanningAWatchRound() {
    warmUpFactor = 2;
    measureFactor = 4;
    return this;
  }

  /** By default, for a workload whose rounds hardly differ or take many seconds each. */
  Workload oneRound() {
    oneRound = true;
    return this;
  }

  Workload since(int java) {
    minimumJava = java;
    return this;
  }
}
