package dev.pool;

import java.time.Duration;
import java.util.List;

/**
 * What one busy thread is doing. It holds no argument or result of the task.
 *
 * @param threadName the thread's name
 * @param threadState the thread's state
 * @param runningFor how long the task has run at least; sampled, so up to a second short
 * @param stack the thread's stack, innermost frame first
 */
public record RunningTask(
    String threadName,
    Thread.State threadState,
    Duration runningFor,
    List<StackTraceElement> stack) {}
