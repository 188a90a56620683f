/** Measures adaptive growth beside fixed sizes and other limiters: {@code ./bench sizing}. */
package dev.pool.bench.sizing;
