/** Whether a task gets in, where it waits, and how the pool gives it up. */
@NullMarked
package dev.pool.internal.admission;

import org.jspecify.annotations.NullMarked;
