package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** What the tests of {@code map}, {@code forEach} and task groups share. */
abstract class FanOutFixture extends PoolFixture {
  /** How many items of {@link #endless} have been read. */
  final AtomicInteger read = new AtomicInteger();

  Iterable<Integer> endless() {
    return () -> Stream.generate(read::getAndIncrement).iterator();
  }

  /** Runs each item, which is a task. */
  static List<Object> runAll(PoolView view, Callable<?>... tasks) {
    return view.map(List.of(tasks), Callable::call);
  }

  /** Returns a task that fails once the gate opens. */
  Callable<String> failingAfter(Gate gate) {
    return () -> gate.pass() + explode();
  }

  static Throwable causeOf(Throwable told) {
    assertThat(told).isExactlyInstanceOf(CompletionException.class);
    return told.getCause();
  }
}
