package dev.pool.spring.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.PoolStats;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SharedStatsTest {
  private int snapshots;
  private long now;
  private final SharedStats stats = new SharedStats(this::numberedSnapshot, () -> now);
  private final ToDoubleFunction<PoolStats> size = PoolStats::poolSize;
  private final ToDoubleFunction<PoolStats> active = PoolStats::activeCount;

  private PoolStats numberedSnapshot() {
    snapshots++;
    return new PoolStats(snapshots, snapshots, 0, 0, 0, 0, 0, 0, 0, 0, Map.of(), false, 1, "");
  }

  @Test
  void eachScrapeTakesOneSnapshot() {
    assertThat(
            new double[] {
              stats.read(size), stats.read(active), stats.read(size), stats.read(active)
            })
        .containsExactly(1, 1, 2, 2);
  }

  @Test
  void anOldSnapshotIsNotServed() {
    stats.read(size);
    now += SharedStats.MAX_AGE_NANOS + 1;

    assertThat(stats.read(active)).isEqualTo(2);
  }
}
