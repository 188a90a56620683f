/** What all parts of one pool share: its state, its settings, its log and its users' hooks. */
@NullMarked
package dev.pool.internal.base;

import org.jspecify.annotations.NullMarked;
