package dev.pool.internal.task;

import dev.pool.internal.sync.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a view says about each of its tasks. It travels unchanged from the call to the job.
 *
 * @param endsAt when the timeout passes, on the {@link Clock}; NEVER until a call has begun
 */
public record TaskOptions(
    @Nullable Object key, int priority, @Nullable Duration timeout, long endsAt) {
  public static final TaskOptions NONE = new TaskOptions(null, 0, null, Clock.NEVER);

  public TaskOptions withKey(Object key) {
    return new TaskOptions(key, priority, timeout, endsAt);
  }

  public TaskOptions withPriority(int priority) {
    return new TaskOptions(key, priority, timeout, endsAt);
  }

  /** The shorter of two timeouts stays. */
  public TaskOptions withTimeout(Duration limit) {
    boolean shorter = timeout == null || limit.compareTo(timeout) < 0;
    return shorter ? new TaskOptions(key, priority, limit, endsAt) : this;
  }

  /** Returns the options of a call that begins now. All its tasks share one deadline. */
  public TaskOptions fromNow() {
    return timeout == null
        ? this
        : new TaskOptions(key, priority, timeout, Clock.in(Clock.nanos(timeout)));
  }

  /** Returns the nanoseconds until the timeout passes: 0 if it has, FOREVER if there is none. */
  long timeLeft() {
    return endsAt == Clock.NEVER ? Clock.FOREVER : Math.max(0, endsAt - Clock.now());
  }
}
