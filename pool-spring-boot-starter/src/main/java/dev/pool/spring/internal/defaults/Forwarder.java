package dev.pool.spring.internal.defaults;

import org.springframework.context.Lifecycle;

/**
 * A bean that stands in for an executor or a scheduler. Spring stops the users of a bean before the
 * bean itself, but follows only {@link Lifecycle} beans to find them. So this is one, with nothing
 * of its own to start or stop.
 */
interface Forwarder extends Lifecycle {
  @Override
  default void start() {}

  @Override
  default void stop() {}

  @Override
  default boolean isRunning() {
    return false;
  }
}
