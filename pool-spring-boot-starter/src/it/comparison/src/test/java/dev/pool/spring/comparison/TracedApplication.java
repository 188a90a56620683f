package dev.pool.spring.comparison;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Scope;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.support.PeriodicTrigger;

/**
 * Runs under the OpenTelemetry agent, in a JVM of its own. Prints a line such as {@code POOL traced
 * EXECUTE: the caller's span} for what each task finds.
 */
final class TracedApplication {
  private static final Duration PERIOD = Duration.ofMillis(5);

  private TracedApplication() {}

  public static void main(String[] args) throws Exception {
    for (Side side : Side.values()) {
      try (App app = Handover.setup(side).finishingWorkAtClose().start()) {
        TaskScheduler ticks = app.scheduler("ticks");
        for (Handover handover : Handover.values()) {
          print(side, "traced", handover, inNewSpan(app, handover));
          print(
              side, "untraced", handover, handover.observe(app, () -> compare(Span.getInvalid())));
        }

        printSecondRun(side, "FIXED_RATE", task -> ticks.scheduleAtFixedRate(task, PERIOD));
        printSecondRun(side, "FIXED_DELAY", task -> ticks.scheduleWithFixedDelay(task, PERIOD));
        printSecondRun(side, "TRIGGER", task -> ticks.schedule(task, new PeriodicTrigger(PERIOD)));

        Gate gate = new Gate();
        app.executor("work").execute(gate::pass);
        Map<Handover, CompletableFuture<String>> waiting = new EnumMap<>(Handover.class);
        for (Handover handover : Handover.values()) {
          waiting.put(handover, inNewSpan(app, handover));
        }
        app.closeWhileHeldAt(gate);
        waiting.forEach((handover, seen) -> print(side, "closing", handover, seen));
      }
    }
  }

  /** The first run fails, which must neither end the schedule nor leave its span open. */
  private static void printSecondRun(Side side, String kind, Function<Runnable, Future<?>> repeat) {
    AtomicReference<Span> first = new AtomicReference<>();
    CompletableFuture<String> seen = new CompletableFuture<>();
    Future<?> schedule =
        inNewSpan(
            span ->
                repeat.apply(
                    () -> {
                      if (first.compareAndSet(null, Span.current())) {
                        throw new IllegalStateException("the first run");
                      }
                      seen.complete(
                          first.get().isRecording()
                              ? "the first run's span is open"
                              : compare(span));
                    }));
    System.out.println(side + " repeating " + kind + ": " + seen.join());
    schedule.cancel(false);
  }

  private static CompletableFuture<String> inNewSpan(App app, Handover handover) {
    return inNewSpan(span -> handover.observe(app, () -> compare(span)));
  }

  private static <T> T inNewSpan(Function<Span, T> request) {
    Span span = GlobalOpenTelemetry.getTracer("comparison").spanBuilder("request").startSpan();
    try (Scope unused = span.makeCurrent()) {
      return request.apply(span);
    } finally {
      span.end();
    }
  }

  private static String compare(Span callers) {
    SpanContext current = Span.current().getSpanContext();
    if (!current.isValid()) {
      return "no span";
    }
    if (!current.getTraceId().equals(callers.getSpanContext().getTraceId())) {
      return "a trace of its own";
    }
    return current.getSpanId().equals(callers.getSpanContext().getSpanId())
        ? "the caller's span"
        : "a span in the caller's trace";
  }

  private static void print(
      Side side, String scenario, Handover handover, CompletableFuture<String> seen) {
    System.out.println(side + " " + scenario + " " + handover + ": " + seen.join());
  }
}
