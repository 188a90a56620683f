package dev.pool.bench;

import static dev.pool.bench.Contender.ALL_OF;
import static dev.pool.bench.Contender.ALL_OF_FORK_JOIN;
import static dev.pool.bench.Contender.ARRAY;
import static dev.pool.bench.Contender.BATCHES;
import static dev.pool.bench.Contender.COLLECTORS;
import static dev.pool.bench.Contender.FORK_JOIN;
import static dev.pool.bench.Contender.FORK_JOIN_TIMERS;
import static dev.pool.bench.Contender.JBOSS;
import static dev.pool.bench.Contender.JETTY;
import static dev.pool.bench.Contender.LINKED;
import static dev.pool.bench.Contender.MAP_CONCURRENT;
import static dev.pool.bench.Contender.PLAIN;
import static dev.pool.bench.Contender.PRIORITY_QUEUE;
import static dev.pool.bench.Contender.SCHEDULED;
import static dev.pool.bench.Contender.SPRING;
import static dev.pool.bench.Contender.SPRING_SAME_WORK;
import static dev.pool.bench.Contender.STREAM;
import static dev.pool.bench.Contender.THREADLY;
import static dev.pool.bench.Contender.THREADLY_FORK_JOIN;
import static dev.pool.bench.Contender.TRANSFER;
import static dev.pool.bench.Contender.VIRTUAL;
import static dev.pool.bench.Metric.ACTIVE_TIME;
import static dev.pool.bench.Metric.BYTES;
import static dev.pool.bench.Metric.CPU;
import static dev.pool.bench.Metric.P99;
import static dev.pool.bench.Metric.TIME;

import dev.pool.Growth;
import dev.pool.bench.OverloadBenchmarks.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Every workload, by group. Unless a workload says otherwise: 8 threads, one caller, defaults. */
final class Suite {
  /** The tasks in flight in a burst, over all callers. They fit the default queue of 10,000. */
  private static final int BURST = 8_000;

  private static final int MILLION = 1_000_000;
  private static final List<Contender> ALL_PEERS =
      List.of(LINKED, ARRAY, TRANSFER, FORK_JOIN, JBOSS, JETTY);
  private static final List<Contender> JDK_PEERS = List.of(LINKED, ARRAY, FORK_JOIN);
  private static final List<Contender> SCHEDULERS = List.of(SCHEDULED, FORK_JOIN_TIMERS);

  static final int CORES = Runtime.getRuntime().availableProcessors();
  static final Group HEADLINE = new Group("headline", 3, headline());
  static final List<Group> GROUPS =
      List.of(
          HEADLINE,
          new Group("fan-out", 3, fanOut()),
          new Group("footprint", 1, footprint()),
          new Group("shapes", 1, shapes()),
          new Group("features", 3, features()),
          new Group("overload", 1, overload()),
          new Group("scaling", 1, Scaling.workloads()),
          new Group("held-out", 1, heldOut()));

  /** Workloads that share a table, and their number of rounds by default. */
  record Group(String name, int rounds, List<Workload> workloads) {}

  private Suite() {}

  private static List<Workload> headline() {
    return List.of(
        burst("execute-1", "one caller", 1).against(ALL_PEERS).lead(2),
        burst("execute-4", "4 callers", 4).against(ALL_PEERS).lead(2),
        roundTrip("submit-1", "one caller", 1).against(ALL_PEERS).lead(10),
        roundTrip("submit-12", "12 callers", 12).against(ALL_PEERS).lead(2),
        invokeAll("invoke-all", "16 small tasks", 16).against(ALL_PEERS).lead(2),
        chains("chains", 16, 250).against(ALL_PEERS).lead(1.5),
        async("async-void", "void, bursts", "voidBurst").size(BURST).lead(2),
        async("async-future", "`CompletableFuture`, bursts", "futureBurst").size(BURST).lead(2),
        async("async-round-trip", "`CompletableFuture`, round trips", "futureRoundTrip").lead(2),
        cancel("cancel-1k-1", 1_000, 1),
        cancel("cancel-1k-4", 1_000, 4),
        cancel("cancel-1m-1", MILLION, 1).largeHeap(),
        cancel("cancel-1m-4", MILLION, 4).largeHeap(),
        timers("fire", "A million timers firing", "fire")
            .largeHeap()
            .targets(Target.lead(ACTIVE_TIME, 2), Target.lead(CPU, 2)),
        executor("busy", "Round trips beside busy threads", "roundTripBesideBusyThreads")
            .against(ALL_PEERS)
            .targets(Target.lead(TIME, 1), Target.lead(P99, 1)),
        burst("compute-20us", "tasks compute for 20 µs", 1)
            .size(1_000)
            .computing(20)
            .against(ALL_PEERS)
            .oneRound()
            .lead(0.95),
        burst("sleep-1ms", "tasks block for 1 ms", 1)
            .size(160)
            .with("sleepMillis", 1)
            .against(ALL_PEERS)
            .oneRound()
            .lead(0.95),
        trickle(100),
        trickle(2_000),
        trickle(20_000));
  }

  private static List<Workload> fanOut() {
    return List.of(
        map("map-10", 10, "small items").lead(2),
        map("map-100", 100, "small items").lead(2),
        map("map-10k", 10_000, "small items").lead(2),
        map("map-1m", MILLION, "small items").largeHeap().oneRound().lead(2),
        map("map-blocking", 160, "items that block for 1 ms")
            .with("sleepMillis", 1)
            .oneRound()
            .lead(0.95));
  }

  private static List<Workload> footprint() {
    return List.of(
        resource("idle", "CPU time per idle second", "idle")
            .spanningAWatchRound()
            .targets(Target.under(CPU, 100_000)),
        resource("execute-bytes", "Allocated per `execute`", "executeAllocation")
            .targets(Target.under(BYTES, 8)),
        resource("submit-bytes", "Allocated per `submit`", "submitAllocation")
            .targets(Target.lead(BYTES, 1)),
        timers("timer-bytes", "Heap per timer, a million pending", "weigh")
            .largeHeap()
            .targets(Target.lead(BYTES, 1)),
        depth("depth-1k", 1_000).lead(1),
        depth("depth-100k", 100_000).targets(Target.flat("depth-1k")),
        depth("depth-10m", 10 * MILLION).targets(Target.flat("depth-1k", "depth-100k")));
  }

  private static List<Workload> shapes() {
    return List.of(
        burst("execute-threads-1", "1 thread", 1).with("threads", 1),
        burst("execute-threads-2", "2 threads", 1).with("threads", 2),
        burst("execute-threads-32", "32 threads", 1).with("threads", 32),
        burst("execute-threads-256", "256 threads", 1).with("threads", 256),
        burst("execute-16", "16 callers", 16),
        burst("execute-64", "64 callers", 64),
        roundTrip("submit-threads-1", "1 thread", 1).with("threads", 1),
        roundTrip("submit-threads-256", "256 threads", 1).with("threads", 256),
        roundTrip("submit-2", "2 callers", 2),
        roundTrip("submit-64", "64 callers", 64).lead(2),
        burst("compute-300ns", "tasks compute for 0.3 µs", 1).computing(0.3),
        burst("compute-1us", "tasks compute for 1 µs", 1).computing(1),
        burst("compute-5us", "tasks compute for 5 µs", 1).size(2_000).computing(5),
        burst("sleep-threads-64", "64 threads, tasks block for 1 ms", 1)
            .size(1_280)
            .with("threads", 64)
            .with("sleepMillis", 1)
            .lead(1),
        full("full-16", "", 1, 16),
        full("full-256", ", 4 callers", 4, 256),
        full("queue-first", ", 2 to 16 threads, queue first", 1, 64)
            .with("core", 2)
            .with("threads", 16),
        burst("threads-first", "2 to 16 threads, threads first", 1)
            .with("core", 2)
            .with("threads", 16)
            .with("growth", Growth.THREADS_FIRST),
        cancelLater("cancel-later-1", "one caller", 1),
        cancelLater("cancel-later-4", "4 callers", 4));
  }

  private static List<Workload> features() {
    List<Contender> virtual = List.of(PLAIN, VIRTUAL);
    return List.of(
        keys(10).lead(1),
        keys(16).lead(1),
        keys(4_000).lead(2),
        chainsFromTask("completable-long", 16, 250),
        chainsFromTask("completable-short", 1_000, 4),
        priorities("priorities-small", "4 priorities, 100 tasks at a time", 4).size(100),
        priorities("priorities-large", "1,000 priorities", 1_000),
        feature("queue-timeout-small", "queue timeout, 100 tasks at a time", Feature.QUEUE_TIMEOUT)
            .size(100),
        feature("queue-timeout-large", "queue timeout", Feature.QUEUE_TIMEOUT),
        feature("run-timeout-small", "run timeout, 100 tasks at a time", Feature.RUN_TIMEOUT)
            .size(100),
        feature("run-timeout-large", "run timeout", Feature.RUN_TIMEOUT),
        async("async-void-bare", "void, bursts, meters off", "voidBurst")
            .size(BURST)
            .against(List.of(SPRING))
            .with("meters", false),
        async("async-future-bare", "`CompletableFuture`, bursts, meters off", "futureBurst")
            .size(BURST)
            .against(List.of(SPRING))
            .with("meters", false),
        async("async-chains", "16 chains of 250 stages", "chains").chains(16, 250),
        feature("block", "`block` with room in the queue", Feature.BLOCK),
        feature("virtual-small", "8 virtual threads", Feature.VIRTUAL_THREADS)
            .against(virtual)
            .since(21),
        feature("virtual-large", "10,000 virtual threads block for 10 ms", Feature.VIRTUAL_THREADS)
            .size(10_000)
            .with("threads", 10_000)
            .with("sleepMillis", 10)
            .against(List.of(VIRTUAL))
            .since(21)
            .lead(1));
  }

  private static List<Workload> overload() {
    List<Workload> rows = new ArrayList<>();
    for (Policy policy : Policy.values()) {
      rows.add(overload(policy, 8, "threads"));
      rows.add(overload(policy, 3_000, "threads"));
      // The default, and the one for which the JDK's pool does least.
      if (policy == Policy.ABORT || policy == Policy.DISCARD) {
        rows.add(
            overload(policy, 100_000, "virtual threads")
                .with("virtual", true)
                .largeHeap()
                .since(21));
      }
    }
    return rows;
  }

  /** Not to be run while tuning: these show whether the tuning fits only the other groups. */
  private static List<Workload> heldOut() {
    return List.of(
        burst("held-execute", "3 threads, 7 callers, 50 tasks at a time", 7)
            .size(50)
            .with("threads", 3),
        burst("held-compute", "100 threads, 3 callers, tasks compute for 2 µs", 3)
            .computing(2)
            .with("threads", 100),
        roundTrip("held-submit", "5 threads, 30 callers", 30).with("threads", 5),
        invokeAll("held-invoke-all", "5 small tasks, 24 threads, 3 callers", 5)
            .callers(3)
            .with("threads", 24),
        chains("held-chains", 500, 6),
        full("held-full", ", 1 to 12 threads, threads first, 9 callers", 9, 40)
            .with("core", 1)
            .with("threads", 12)
            .with("growth", Growth.THREADS_FIRST));
  }

  private static Workload executor(String name, String title, String method) {
    return new Workload(name, title, ExecutorBenchmarks.class, method).against(JDK_PEERS);
  }

  static Workload burst(String name, String detail, int callers) {
    return executor(name, "`execute`, " + detail, "execute").callers(callers).size(BURST / callers);
  }

  private static Workload full(String name, String detail, int callers, int capacity) {
    return burst(name, "blocking on a queue of " + capacity + detail, callers)
        .size(2_000 / callers)
        .with("capacity", capacity)
        .with("feature", Feature.BLOCK);
  }

  private static Workload feature(String name, String detail, Feature feature) {
    return burst(name, detail, 1)
        .with("feature", feature)
        .against(List.of(PLAIN, LINKED, ARRAY, FORK_JOIN));
  }

  private static Workload keys(int keys) {
    return feature("keys-" + keys, text("%,d keys", keys), Feature.KEYS)
        .with("variety", keys)
        .against(List.of(PLAIN, LINKED, ARRAY, FORK_JOIN, THREADLY, THREADLY_FORK_JOIN));
  }

  private static Workload overload(Policy policy, int threads, String kind) {
    String title = text("`%s`, %,d %s", policy.id(), threads, kind);
    return new Workload(
            policy.id() + "-" + threads, title, OverloadBenchmarks.class, "meetFullPool")
        .with("policy", policy)
        .with("threads", threads)
        .against(List.of(LINKED))
        .lead(0.5);
  }

  private static Workload priorities(String name, String detail, int levels) {
    return feature(name, detail, Feature.PRIORITIES)
        .with("variety", levels)
        .against(List.of(PLAIN, PRIORITY_QUEUE));
  }

  static Workload roundTrip(String name, String detail, int callers) {
    return executor(name, "`submit().get()`, " + detail, "roundTrip").callers(callers);
  }

  private static Workload invokeAll(String name, String detail, int tasks) {
    return executor(name, "`invokeAll` of " + detail, "invokeAll").size(tasks);
  }

  private static Workload map(String name, int items, String kind) {
    return new Workload(name, text("`map` of %,d ", items) + kind, FanOutBenchmarks.class, "map")
        .size(items)
        .against(
            List.of(LINKED, ALL_OF, COLLECTORS, ALL_OF_FORK_JOIN, BATCHES, STREAM, MAP_CONCURRENT));
  }

  private static Workload chains(String name, int chains, int stages) {
    String title = text("%,d chains of %,d `thenApplyAsync` stages", chains, stages);
    return executor(name, title, "chains").chains(chains, stages).longWarmUp();
  }

  /** The plain contender is our pool under {@code supplyAsync}. */
  private static Workload chainsFromTask(String name, int chains, int stages) {
    String title = text("%,d chains of %,d stages from `submitCompletable`", chains, stages);
    return executor(name, title, "chainsFromTask")
        .chains(chains, stages)
        .longWarmUp()
        .against(List.of(PLAIN, LINKED, FORK_JOIN))
        .lead(1);
  }

  /** Without ForkJoinPool, which does not always start a worker for each task that holds one. */
  private static Workload depth(String name, int tasks) {
    return executor(name, text("Queue %,d tasks, then run them", tasks), "fillThenDrain")
        .size(tasks)
        .with("capacity", Subject.UNBOUNDED)
        .largeHeap()
        .against(List.of(LINKED));
  }

  private static Workload async(String name, String detail, String method) {
    return new Workload(name, "`@Async`, " + detail, AsyncBenchmarks.class, method)
        .longWarmUp()
        .against(List.of(SPRING, SPRING_SAME_WORK));
  }

  private static Workload timers(String name, String title, String method) {
    return new Workload(name, title, TimerBenchmarks.class, method).against(List.of(SCHEDULED));
  }

  static Workload cancel(String name, int pending, int callers) {
    String who = callers == 1 ? "one caller" : callers + " callers";
    String title = text("Schedule then cancel, %,d pending, ", pending) + who;
    return timers(name, title, "scheduleThenCancel")
        .against(SCHEDULERS)
        .with("pending", pending)
        .callers(callers)
        .lead(2);
  }

  private static Workload cancelLater(String name, String who, int callers) {
    return timers(name, "Schedule, and cancel 1,000 timers later, " + who, "scheduleAndCancelLater")
        .against(SCHEDULERS)
        .callers(callers);
  }

  private static Workload resource(String name, String title, String method) {
    return new Workload(name, title, ResourceBenchmarks.class, method).against(JDK_PEERS);
  }

  private static Workload trickle(int rate) {
    return resource("trickle-" + rate, text("CPU time per task at %,d a second", rate), "trickle")
        .with("tasksPerSecond", rate)
        .spanningAWatchRound()
        .against(ALL_PEERS)
        .targets(Target.lead(CPU, 1));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String text(String format, Object... numbers) {
    return String.format(Locale.ROOT, format, numbers);
  }
}
