/** Delays, deadlines and the threads that serve them. Not part of the API. */
@NullMarked
package dev.pool.internal.timer;

import org.jspecify.annotations.NullMarked;
