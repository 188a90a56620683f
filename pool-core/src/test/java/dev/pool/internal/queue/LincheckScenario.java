package dev.pool.internal.queue;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;

/** Spells out a race that Lincheck's random scenarios would seldom hit. */
final class LincheckScenario {
  private LincheckScenario() {}

  /** Each string names one thread's operations, apart by spaces. Every argument is true. */
  static ExecutionScenario of(Class<?> operations, String... threads) {
    List<List<Actor>> parallel =
        Arrays.stream(threads)
            .map(
                calls ->
                    Arrays.stream(calls.split(" ")).map(name -> call(operations, name)).toList())
            .toList();
    return new ExecutionScenario(List.of(), parallel, List.of(), null);
  }

  private static Actor call(Class<?> operations, String name) {
    Method method =
        Arrays.stream(operations.getMethods())
            .filter(found -> found.getName().equals(name))
            .findAny()
            .orElseThrow();
    return new Actor(method, Collections.nCopies(method.getParameterCount(), true));
  }
}
