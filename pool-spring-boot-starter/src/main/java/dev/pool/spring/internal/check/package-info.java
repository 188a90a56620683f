/** Finds at start-up where valid settings and the application's beans do not fit together. */
@NullMarked
package dev.pool.spring.internal.check;

import org.jspecify.annotations.NullMarked;
