/** Delays, deadlines and the helper threads that serve them. */
@NullMarked
package dev.pool.internal.timer;

import org.jspecify.annotations.NullMarked;
