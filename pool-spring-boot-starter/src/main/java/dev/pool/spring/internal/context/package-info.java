/** Carries the logging context and traces from the submitting thread to a task. */
@NullMarked
package dev.pool.spring.internal.context;

import org.jspecify.annotations.NullMarked;
