/** One task and its future, from the submission to the outcome. */
@NullMarked
package dev.pool.internal.task;

import org.jspecify.annotations.NullMarked;
