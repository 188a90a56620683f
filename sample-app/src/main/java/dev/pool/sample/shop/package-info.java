/** The shop: what an ordinary application does with its pools. */
@NullMarked
package dev.pool.sample.shop;

import org.jspecify.annotations.NullMarked;
