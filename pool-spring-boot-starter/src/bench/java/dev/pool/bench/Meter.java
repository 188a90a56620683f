package dev.pool.bench;

import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/** What a benchmark measures for itself in one iteration. JMH reports the public fields. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class Meter {
  public long cpuNanos;
  public long activeNanos;
  public long bytes;

  /** What the other fields are divided by: tasks, timers or seconds. */
  public double units;

  boolean warmingUp;

  @Setup(Level.Iteration)
  public void reset(IterationParams iteration) {
    warmingUp = iteration.getType() == IterationType.WARMUP;
    cpuNanos = 0;
    activeNanos = 0;
    bytes = 0;
    units = 0;
  }
}
