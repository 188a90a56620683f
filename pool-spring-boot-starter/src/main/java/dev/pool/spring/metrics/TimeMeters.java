package dev.pool.spring.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.InvalidSettingsException;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.RecentTimes;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.noop.NoopTimer;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One pool's two timers. One that is switched off is not attached, so no clock is read for it. */
final class TimeMeters {
  private static final Log LOG = LogFactory.getLog(TimeMeters.class);

  private TimeMeters() {}

  static void attach(ThreadPool pool, List<MeterRegistry> registries, RecentTimes recent) {
    Optional<LongConsumer> waits =
        recorder(timer("executor.idle", "Time that tasks waited for a thread", pool), registries);
    Optional<LongConsumer> runs =
        recorder(timer("executor", "Time that tasks ran", pool), registries);
    try {
      pool.reconfigure(
          live -> {
            waits.ifPresent(timer -> live.onWaitTime(timer.andThen(recent.recorder(pool, "wait"))));
            runs.ifPresent(timer -> live.onRunTime(timer.andThen(recent.recorder(pool, "run"))));
          });
    } catch (InvalidSettingsException ownQueue) {
      LOG.info("The timers of pool '" + pool.name() + "' stay at zero. " + ownQueue.getMessage());
    }
  }

  private static Timer.Builder timer(String name, String meaning, ThreadPool pool) {
    return Timer.builder(name).description(meaning).tags(CountMeters.tagsOf(pool));
  }

  private static Optional<LongConsumer> recorder(
      Timer.Builder builder, List<MeterRegistry> registries) {
    return registries.stream()
        .flatMap(registry -> registerIfOn(builder, registry).stream())
        .<LongConsumer>map(timer -> nanos -> timer.record(nanos, NANOSECONDS))
        .reduce(LongConsumer::andThen);
  }

  private static Optional<Timer> registerIfOn(Timer.Builder builder, MeterRegistry registry) {
    Timer timer = builder.register(registry);
    if (timer instanceof NoopTimer) {
      return Optional.empty();
    }
    // Boot filters the members of its composite registry, not the composite itself.
    if (registry instanceof CompositeMeterRegistry composite
        && !composite.getRegistries().isEmpty()) {
      Meter.Id id = timer.getId();
      Timer.Builder same = Timer.builder(id.getName()).tags(id.getTags());
      if (composite.getRegistries().stream()
          .allMatch(member -> registerIfOn(same, member).isEmpty())) {
        return Optional.empty();
      }
    }
    return Optional.of(timer);
  }
}
