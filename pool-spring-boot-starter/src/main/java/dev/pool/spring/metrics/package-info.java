/** Publishes the pools' meters, if Micrometer is there. */
@NullMarked
package dev.pool.spring.metrics;

import org.jspecify.annotations.NullMarked;
