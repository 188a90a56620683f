package dev.pool;

import java.time.Duration;
import java.util.Locale;

/** The policies behind {@link RejectionPolicy}'s factory methods. */
enum BuiltInPolicy implements RejectionPolicy {
  ABORT,
  CALLER_RUNS,
  DISCARD,
  DISCARD_OLDEST;

  @Override
  public void reject(Rejection rejection) {
    switch (this) {
      case ABORT -> throw rejection.exception();
      case CALLER_RUNS -> rejection.runHere();
      case DISCARD -> rejection.discard();
      case DISCARD_OLDEST -> rejection.discardOldest();
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  record Block(Duration timeout) implements RejectionPolicy {
    @Override
    public void reject(Rejection rejection) {
      rejection.waitForRoom(timeout);
    }

    @Override
    public String toString() {
      return "block";
    }
  }
}
