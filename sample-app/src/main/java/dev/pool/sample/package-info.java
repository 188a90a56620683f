/** A small shop whose pools are named in application.yml. */
@NullMarked
package dev.pool.sample;

import org.jspecify.annotations.NullMarked;
