package dev.pool;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The checked settings of a pool, with every default filled in. Each is explained at the {@link
 * PoolBuilder} method of the same name.
 */
public record PoolSettings(
    int coreSize,
    int maxSize,
    int queueCapacity,
    int queueCapacityPerKey,
    Growth growth,
    Duration keepAlive,
    boolean allowCoreThreadTimeout,
    boolean prestart,
    RejectionPolicy rejectionPolicy,
    Duration blockTimeout,
    String threadNamePrefix,
    boolean daemon,
    int threadPriority,
    boolean virtualThreads,
    QueueOrder queueOrder,
    @Nullable Duration queueTimeout,
    @Nullable Duration runTimeout,
    Duration stallAfter) {}
