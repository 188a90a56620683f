/** How a pool with adaptive growth finds its own size. */
@NullMarked
package dev.pool.internal.sizing;

import org.jspecify.annotations.NullMarked;
