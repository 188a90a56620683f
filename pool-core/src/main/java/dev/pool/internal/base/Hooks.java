package dev.pool.internal.base;

import dev.pool.PoolListener;
import dev.pool.TaskContext;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The user's code that a pool calls around tasks. Null means that the feature is off. */
public record Hooks(
    Thread.@Nullable UncaughtExceptionHandler handler,
    List<PoolListener> listeners,
    @Nullable Supplier<TaskContext> context,
    @Nullable UnaryOperator<Runnable> decorator,
    @Nullable LongConsumer onWaitTime,
    @Nullable LongConsumer onRunTime) {}
