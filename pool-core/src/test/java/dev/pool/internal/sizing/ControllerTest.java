package dev.pool.internal.sizing;

import static dev.pool.internal.sizing.Load.BOTH;
import static dev.pool.internal.sizing.Load.COLLAPSES;
import static dev.pool.internal.sizing.Load.COMPUTES;
import static dev.pool.internal.sizing.Load.CONNECTIONS;
import static dev.pool.internal.sizing.Load.FAILS;
import static dev.pool.internal.sizing.Load.SLOWS;
import static dev.pool.internal.sizing.Load.WAITS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pool.internal.sizing.Simulation.Pool;
import dev.pool.internal.sizing.Simulation.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the controller to its targets in simulated time. It works on noisy counts, so a target is
 * for the median of {@code -Dsizing.seeds} runs.
 */
class ControllerTest {
  private static final int SEEDS = Integer.getInteger("sizing.seeds", 5);
  private static final List<Load> LOADS =
      List.of(COMPUTES, WAITS, BOTH, CONNECTIONS, SLOWS, COLLAPSES, FAILS);
  private static final int[] SIZES = {2, 4, 8, 16, 20, 24, 28, 32, 40, 48, 64, 128, 190, 200};
  private static final Map<String, Best> BEST = new HashMap<>();

  /** The best fixed size's throughput, and the fewest threads that reach 0.95 of it. */
  private record Best(double throughput, int needed) {}

  private static Best best(Load load) {
    return BEST.computeIfAbsent(
        load.name(),
        name -> {
          double[] rates = IntStream.of(SIZES).mapToDouble(size -> fixed(load, size)).toArray();
          double most = DoubleStream.of(rates).max().orElseThrow();
          int first =
              IntStream.range(0, SIZES.length).filter(i -> rates[i] >= 0.95 * most).min().orElse(0);
          return new Best(most, SIZES[first]);
        });
  }

  private static double fixed(Load load, int size) {
    Pool pool = new Simulation(load, 0).fixed(size).flood();
    pool.during(2 * scale(load));
    return pool.during(10 * scale(load)).throughput();
  }

  /** Long tasks get more time. */
  private static double scale(Load load) {
    return Math.max(1, load.millis() / 20);
  }

  private static <T> List<T> runs(LongFunction<T> run) {
    return LongStream.rangeClosed(1, SEEDS).mapToObj(run).toList();
  }

  private static <T> double median(List<T> runs, ToDoubleFunction<T> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
  }

  /** Returns a flooded pool that has had time to find its size. */
  private static Pool settled(Simulation simulation, Load load) {
    Pool pool = simulation.adaptive().flood();
    simulation.run((10 + simulation.random.nextDouble(2)) * scale(load));
    return pool;
  }

  private static Totals steady(Load load, long seed) {
    return settled(new Simulation(load, seed), load).during(20 * scale(load));
  }

  static Stream<Load> steadyLoads() {
    return Stream.concat(LOADS.stream(), Stream.of(Load.connections(20, 100), Load.waits(1_000)))
        .flatMap(load -> Stream.of(load, load.varied()));
  }

  @ParameterizedTest
  @MethodSource("steadyLoads")
  void reachesTheBestFixedSizeOnFewThreads(Load load) {
    List<Totals> runs = runs(seed -> steady(load, seed));

    assertThat(median(runs, Totals::throughput) / best(load).throughput()).isGreaterThan(0.95);
    assertThat(median(runs, Totals::threads) / best(load).needed()).isLessThan(1.5);
  }

  @Test
  void hasThreeTimesTheThroughputOfEightThreadsOnAverage() {
    assertThat(LOADS.stream().mapToDouble(l -> steady(l, 1).throughput() / fixed(l, 8)).sum())
        .isGreaterThan(3.0 * LOADS.size());
  }

  static Stream<Arguments> changes() {
    Stream<List<Load>> pairs =
        Stream.of(
            List.of(COMPUTES, WAITS),
            List.of(WAITS, COMPUTES),
            List.of(CONNECTIONS, WAITS),
            List.of(WAITS, CONNECTIONS),
            List.of(WAITS, SLOWS),
            List.of(WAITS, FAILS),
            List.of(COLLAPSES, WAITS),
            List.of(BOTH, COLLAPSES),
            List.of(COMPUTES, BOTH),
            List.of(CONNECTIONS, Load.connections(100, 5)),
            List.of(CONNECTIONS, Load.waits(200)),
            List.of(COMPUTES, Load.waits(100)));
    return Stream.concat(
        pairs.flatMap(
            pair ->
                Stream.of(
                    arguments(pair.get(0), pair.get(1), 3),
                    arguments(pair.get(0).varied(), pair.get(1).varied(), 3))),
        // The 200 calls that are caught in the collapse take over a second each, some far more.
        Stream.of(
            arguments(WAITS, COLLAPSES, 3), arguments(WAITS.varied(), COLLAPSES.varied(), 8)));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void followsASuddenChange(Load before, Load after, int seconds) {
    double allowed = Math.max(seconds, 30 * after.millis() / 1_000);
    List<Totals> runs =
        runs(
            seed -> {
              Simulation simulation = new Simulation(before, seed);
              Pool pool = settled(simulation, before);
              simulation.change(after);
              simulation.run(allowed);
              return pool.during(allowed / 3);
            });

    assertThat(median(runs, Totals::throughput) / best(after).throughput()).isGreaterThan(0.8);
  }

  @ParameterizedTest
  @CsvSource({
    "2,false",
    "3,false",
    "4,false",
    "8,false",
    "16,false",
    "2,true",
    "3,true",
    "4,true",
    "8,true"
  })
  void replicasShareConnectionsFairlyOnFewThreads(int count, boolean varied) {
    List<List<Totals>> runs =
        runs(seed -> replicas(varied ? CONNECTIONS.varied() : CONNECTIONS, count, seed));

    assertThat(median(runs, all -> all.stream().mapToDouble(Totals::threads).sum()))
        .isBetween(19.0, 40.0);
    assertThat(median(runs, all -> all.stream().mapToDouble(Totals::throughput).min().orElse(0)))
        .isGreaterThan(0.5 * best(CONNECTIONS).throughput() / count);
  }

  /** Half of them start late, and their clocks are up to 10 ms apart. */
  private static List<Totals> replicas(Load load, int count, long seed) {
    Simulation simulation = new Simulation(load, seed);
    List<Pool> pools = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      simulation.run(2 * i < count ? 0 : simulation.random.nextDouble(20.0 / count));
      Pool pool = simulation.adaptive().flood();
      pool.clockError = simulation.random.nextLong(10_000_000);
      pools.add(pool);
    }
    simulation.run(15);
    List<Totals> start = pools.stream().map(Pool::totals).toList();
    simulation.run(20);
    return IntStream.range(0, count)
        .mapToObj(i -> pools.get(i).totals().since(start.get(i)))
        .toList();
  }

  static Stream<Arguments> arrivals() {
    return Stream.of(
            arguments(WAITS, 100, 500),
            arguments(WAITS, 40, 2_000),
            arguments(WAITS, 1_000, 1_000),
            arguments(COMPUTES, 1_000, 500),
            arguments(SLOWS, 500, 500),
            arguments(COLLAPSES, 500, 500),
            arguments(WAITS, 1, 0.4),
            arguments(Load.waits(200), 1, 5))
        .map(Arguments::get)
        .flatMap(
            each ->
                Stream.of(arguments(each), arguments(((Load) each[0]).varied(), each[1], each[2])));
  }

  @ParameterizedTest
  @MethodSource("arrivals")
  void tasksWaitLittleWithoutAStandingBacklog(Load load, int burst, double gapMillis) {
    double least =
        IntStream.of(8, 24, 32, 64, 200)
            .mapToDouble(size -> p99(load, burst, gapMillis, 0, in -> in.fixed(size)))
            .min()
            .orElseThrow();

    assertThat(
            median(runs(seed -> p99(load, burst, gapMillis, seed, Simulation::adaptive)), x -> x))
        .isLessThanOrEqualTo(2 * least);
  }

  private static double p99(
      Load load, int burst, double gapMillis, long seed, Function<Simulation, Pool> kind) {
    Simulation simulation = new Simulation(load, seed);
    Pool pool = kind.apply(simulation);
    pool.giveEvery(gapMillis, burst);
    simulation.run(15);
    pool.waits.clear();
    simulation.run(15);
    return pool.waits.stream().sorted().toList().get(pool.waits.size() * 99 / 100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void growsSlowlyWhileAServiceHangsAndComesBackAfterwards(boolean varied) {
    Load load = varied ? CONNECTIONS.varied() : CONNECTIONS;
    List<Totals> afterwards =
        runs(
            seed -> {
              Simulation simulation = new Simulation(load, seed);
              Pool pool = settled(simulation, load);
              simulation.hang();
              simulation.run(0.3); // A probe that was planned before still takes place.
              int before = pool.busy;
              for (int second = 1; second <= 30; second++) {
                simulation.run(1);
                assertThat(pool.busy - before).isLessThanOrEqualTo(2 * second);
              }
              assertThat(pool.controller.reason()).isEqualTo(Reason.SILENCE);
              simulation.recover();
              simulation.run(5);
              return pool.during(5);
            });

    assertThat(median(afterwards, Totals::throughput)).isGreaterThan(0.9 * best(load).throughput());
    assertThat(median(afterwards, Totals::threads)).isLessThan(30);
  }

  @Test
  void shrinksWhileEveryTaskFailsAndComesBackAfterwards() {
    Simulation simulation = new Simulation(WAITS, 1);
    Pool pool = settled(simulation, WAITS);

    simulation.change(new Load("down", 1, 0, 1, calls -> 1, 0, random -> 1));
    simulation.run(5);
    assertThat(pool.controller.reason().explain(pool.limit))
        .isEqualTo("cut to 2: every task failed");

    simulation.change(WAITS);
    simulation.run(3);
    assertThat(pool.limit).isGreaterThan(160);
  }

  @Test
  void tasksOfAMinuteGetTheirThreadsToo() {
    Simulation simulation = new Simulation(Load.waits(60_000), 1);
    Pool pool = simulation.adaptive().flood();

    simulation.run(30 * 60);

    assertThat(pool.limit).isGreaterThan(160);
  }

  @Test
  void longTasksOnFewConnectionsDoNotCreepToTheCeiling() {
    Simulation simulation = new Simulation(Load.connections(2, 5_000), 1);
    Pool pool = simulation.adaptive().flood();

    simulation.run(3_600);

    assertThat(pool.limit).isLessThan(16);
  }

  @ParameterizedTest
  @ValueSource(longs = {-3_600, 3_600})
  void aStepOfTheWallClockChangesNothing(long seconds) {
    Simulation simulation = new Simulation(CONNECTIONS, 1);
    Pool pool = settled(simulation, CONNECTIONS);

    pool.clockError = SECONDS.toNanos(seconds);
    assertThat(pool.during(3).threads()).isBetween(19.0, 24.0);
    simulation.change(WAITS);
    simulation.run(3);
    assertThat(pool.limit).isGreaterThan(160);
  }

  @Test
  void doesNotProbeWhileNoTaskWaits() {
    Simulation simulation = new Simulation(WAITS, 1);
    Pool pool = simulation.adaptive();
    pool.giveEvery(100, 3);

    assertThat(limitsDuring(simulation, pool, 10)).containsOnly(8);
    assertThat(pool.controller.reason()).isEqualTo(Reason.UNNEEDED);
  }

  @Test
  void doesNotProbeWithTinyTasks() {
    Simulation simulation = new Simulation(Load.waits(0.004), 1);
    Pool pool = simulation.adaptive().flood();

    assertThat(limitsDuring(simulation, pool, 1)).containsOnly(8);
    assertThat(pool.controller.reason()).isEqualTo(Reason.TINY_TASKS);
  }

  private static List<Integer> limitsDuring(Simulation simulation, Pool pool, int seconds) {
    List<Integer> limits = new ArrayList<>();
    for (int i = 0; i < 20 * seconds; i++) {
      simulation.run(0.05);
      limits.add(pool.limit);
    }
    return limits;
  }

  @Test
  void saysWhyItHoldsTheSize() {
    assertThat(reasonUnder(CONNECTIONS)).matches("held at \\d\\d: more threads gave no more .*");
    assertThat(reasonUnder(WAITS)).endsWith("by max-size: more threads would still help");
    assertThat(reasonUnder(FAILS)).endsWith("more threads made tasks fail");
  }

  private static String reasonUnder(Load load) {
    Pool pool = settled(new Simulation(load, 1), load);
    return pool.controller.reason().explain(pool.limit);
  }

  @Test
  void tellsOfTheCeilingOnceAnHourIfItLasts() {
    Load load = Load.waits(500);
    Simulation simulation = new Simulation(load, 1);
    Pool pool = simulation.adaptive().flood();
    CeilingNotice notice = new CeilingNotice();
    List<Integer> told = new ArrayList<>();

    for (int second = 1; second < 4_000; second++) {
      simulation.run(1);
      if (notice.isDue(pool.controller.reason(), SECONDS.toNanos(second))) {
        told.add(second);
      }
    }

    assertThat(told).hasSize(2);
    assertThat(told.get(0)).isBetween(10, 60);
  }
}
