/** Where tasks wait for a thread. Not part of the API. */
@NullMarked
package dev.pool.internal.queue;

import org.jspecify.annotations.NullMarked;
