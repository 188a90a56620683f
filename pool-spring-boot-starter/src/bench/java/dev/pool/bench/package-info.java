/**
 * The benchmark suite. {@link dev.pool.bench.Suite} lists the workloads, the classes named {@code
 * *Benchmarks} hold what JMH times, and {@link dev.pool.bench.Bench} runs them and reports.
 */
@NullMarked
package dev.pool.bench;

import org.jspecify.annotations.NullMarked;
