package dev.pool.spring.internal.settings;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Lists every mistake in the pool configuration, each with its key, origin, cause and fix. */
public final class PoolConfigurationException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final List<ConfigurationProblem> problems;

  /** Takes one or more mistakes. */
  public PoolConfigurationException(List<ConfigurationProblem> problems) {
    super(
        problems.stream()
            .map(problem -> "\n  " + problem)
            .collect(joining("", "The pool configuration is invalid:", "")));
    this.problems = List.copyOf(problems);
  }

  /** Returns the mistakes. */
  public List<ConfigurationProblem> problems() {
    return problems;
  }
}
