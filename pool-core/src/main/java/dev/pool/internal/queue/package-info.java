/** Where tasks wait for a thread. */
@NullMarked
package dev.pool.internal.queue;

import org.jspecify.annotations.NullMarked;
