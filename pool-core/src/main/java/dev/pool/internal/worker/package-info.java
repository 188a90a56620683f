/** The pool's threads: how they start, find tasks, sleep, wake and end. */
@NullMarked
package dev.pool.internal.worker;

import org.jspecify.annotations.NullMarked;
