/** The Actuator endpoint {@code pools}. */
@NullMarked
package dev.pool.spring.actuate;

import org.jspecify.annotations.NullMarked;
