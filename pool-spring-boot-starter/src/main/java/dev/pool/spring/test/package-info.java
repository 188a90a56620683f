/** Support for the tests of applications that use pools. */
@NullMarked
package dev.pool.spring.test;

import org.jspecify.annotations.NullMarked;
