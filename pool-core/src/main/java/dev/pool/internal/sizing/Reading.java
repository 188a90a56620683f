package dev.pool.internal.sizing;

/**
 * A pool's counts at one moment.
 *
 * @param nanos a clock that never steps, to measure by
 * @param wallNanos the time of day, which replicas share
 * @param ended runs that have ended so far
 * @param failed how many of them failed
 * @param busy threads at work now
 * @param wanted whether more threads would have had work, now or since the last reading
 */
record Reading(long nanos, long wallNanos, long ended, long failed, int busy, boolean wanted) {}
