/** Looks at a running pool: its counts and its stalls. */
@NullMarked
package dev.pool.internal.monitor;

import org.jspecify.annotations.NullMarked;
