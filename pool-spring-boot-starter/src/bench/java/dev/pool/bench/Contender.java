package dev.pool.bench;

import java.util.Locale;

/** Our pool and what a user could take in its place. */
public enum Contender {
  OURS("Pool"),
  /** Ours with the workload's feature off: it shows the feature's cost and is never a peer. */
  PLAIN("Pool, feature off"),
  LINKED("linked queue"),
  ARRAY("array queue"),
  TRANSFER("transfer queue"),
  FORK_JOIN("ForkJoinPool"),
  JBOSS("JBoss"),
  JETTY("Jetty"),
  THREADLY("Threadly on the array queue"),
  THREADLY_FORK_JOIN("Threadly on ForkJoinPool"),
  PRIORITY_QUEUE("PriorityBlockingQueue"),
  VIRTUAL("virtual threads, semaphore"),
  FORK_JOIN_TIMERS("ForkJoinPool"),
  SCHEDULED("ScheduledThreadPoolExecutor"),
  SPRING("ThreadPoolTaskExecutor"),
  SPRING_SAME_WORK("with the MDC and two timers"),
  ALL_OF("`allOf`"),
  COLLECTORS("parallel-collectors"),
  ALL_OF_FORK_JOIN("`allOf` on ForkJoinPool"),
  BATCHES("parallel-collectors in batches"),
  STREAM("parallel stream"),
  MAP_CONCURRENT("`mapConcurrent`");

  final String label;

  Contender(String label) {
    this.label = label;
  }

  /** The name on the command line. */
  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean isPeer() {
    return this != OURS && this != PLAIN && !isForComparison();
  }

  /** Whether it is shown beside the peers, and has no part in the lead. */
  boolean isForComparison() {
    return switch (this) {
      case SPRING_SAME_WORK, ALL_OF_FORK_JOIN, BATCHES, STREAM, MAP_CONCURRENT -> true;
      default -> false;
    };
  }

  boolean runsOnThisJava() {
    return switch (this) {
      case MAP_CONCURRENT -> Runtime.version().feature() >= 24;
      case FORK_JOIN_TIMERS -> Runtime.version().feature() >= 25;
      default -> true;
    };
  }

  boolean isThreadPoolExecutor() {
    return switch (this) {
      case LINKED, ARRAY, TRANSFER, PRIORITY_QUEUE, SCHEDULED, SPRING -> true;
      default -> false;
    };
  }
}
