/** Puts the parts together, and takes a pool from its start to its end. */
@NullMarked
package dev.pool.internal.engine;

import org.jspecify.annotations.NullMarked;
