/** Lets a task that waits for its own pool lend its place to the tasks that it waits for. */
@NullMarked
package dev.pool.internal.lending;

import org.jspecify.annotations.NullMarked;
