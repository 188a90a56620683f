package dev.pool.spring.internal.settings;

import dev.pool.FrameworkAccess;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The built-in rejection policies by name. */
final class Policies {
  static final Duration DEFAULT_BLOCK_TIMEOUT =
      FrameworkAccess.check(ThreadPool.builder("defaults"), false).blockTimeout();

  private Policies() {}

  static List<String> names() {
    return all(DEFAULT_BLOCK_TIMEOUT).stream().map(Object::toString).toList();
  }

  static Optional<RejectionPolicy> named(String name, Duration blockTimeout) {
    return all(blockTimeout).stream()
        .filter(policy -> Spelling.same(policy.toString(), name))
        .findFirst();
  }

  private static List<RejectionPolicy> all(Duration blockTimeout) {
    return List.of(
        RejectionPolicy.abort(),
        RejectionPolicy.callerRuns(),
        RejectionPolicy.discard(),
        RejectionPolicy.discardOldest(),
        RejectionPolicy.block(blockTimeout));
  }
}
