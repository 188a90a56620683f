/** Takes the calls of {@code Async} methods to their pools. */
@NullMarked
package dev.pool.spring.internal.async;

import org.jspecify.annotations.NullMarked;
