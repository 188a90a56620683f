/** Holds the JVM while the pools work, and drains them together when the context stops. */
@NullMarked
package dev.pool.spring.internal.shutdown;

import org.jspecify.annotations.NullMarked;
