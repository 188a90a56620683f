/** Reads and checks the {@code pool.*} properties. */
@NullMarked
package dev.pool.spring.internal.settings;

import org.jspecify.annotations.NullMarked;
