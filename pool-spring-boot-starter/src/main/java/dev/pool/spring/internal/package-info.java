/**
 * Nothing here or below is API: a name is public only so that another package of the starter can
 * use it. This package itself holds what several of them share.
 */
@NullMarked
package dev.pool.spring.internal;

import org.jspecify.annotations.NullMarked;
