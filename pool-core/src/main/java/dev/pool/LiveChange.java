package dev.pool;

/** What {@code reconfigure} hands out: a builder of which only the live settings can be reached. */
final class LiveChange implements LiveSettings {
  final PoolBuilder builder;

  LiveChange(Draft draft) {
    builder = new PoolBuilder(draft);
  }
}
