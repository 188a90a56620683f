/** State, workers, admission and the fate of each task. Not part of the API. */
@NullMarked
package dev.pool.internal.engine;

import org.jspecify.annotations.NullMarked;
