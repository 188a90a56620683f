/** Retunes running pools on a Spring Cloud refresh. */
@NullMarked
package dev.pool.spring.refresh;

import org.jspecify.annotations.NullMarked;
