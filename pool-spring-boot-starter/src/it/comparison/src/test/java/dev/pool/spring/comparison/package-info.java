/**
 * Scenarios that are written once and run on Spring's own executor and scheduler and on pools. Both
 * sides must meet the same assertions. {@link dev.pool.spring.comparison.Side#differs} marks each
 * deliberate difference, which docs/spring.md lists.
 */
package dev.pool.spring.comparison;
