/** Locks, lists, time and waiting, with no knowledge of pools. */
@NullMarked
package dev.pool.internal.sync;

import org.jspecify.annotations.NullMarked;
