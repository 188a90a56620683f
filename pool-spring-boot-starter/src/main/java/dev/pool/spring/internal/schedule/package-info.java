/** What Spring's schedules need beyond a pool's timers: triggers, pauses and prompt failures. */
@NullMarked
package dev.pool.spring.internal.schedule;

import org.jspecify.annotations.NullMarked;
