/** Made-up load for the buttons of the front page. */
@NullMarked
package dev.pool.sample.demo;

import org.jspecify.annotations.NullMarked;
