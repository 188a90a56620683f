/** Builds a context's pools from their settings, each on first use, and keeps them. */
@NullMarked
package dev.pool.spring.internal.managed;

import org.jspecify.annotations.NullMarked;
