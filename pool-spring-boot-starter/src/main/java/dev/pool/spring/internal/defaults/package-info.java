/** Keeps work that names no executor where it ran without the pools, unless one is primary. */
@NullMarked
package dev.pool.spring.internal.defaults;

import org.jspecify.annotations.NullMarked;
