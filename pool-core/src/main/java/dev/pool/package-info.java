/** The public API. Start at {@link dev.pool.ThreadPool#builder} or {@link dev.pool.Pools}. */
@NullMarked
package dev.pool;

import org.jspecify.annotations.NullMarked;
