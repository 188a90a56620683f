/** What makes a pool a scheduler. */
@NullMarked
package dev.pool.internal.schedule;

import org.jspecify.annotations.NullMarked;
