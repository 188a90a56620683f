/** Looks at a running pool: its counts, its stalls, and the waits of its tasks for each other. */
@NullMarked
package dev.pool.internal.monitor;

import org.jspecify.annotations.NullMarked;
