package dev.pool.spring.internal.settings;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a failed start as a list of mistakes instead of a stack trace. */
final class PoolConfigurationFailureAnalyzer
    extends AbstractFailureAnalyzer<PoolConfigurationException> {

  @Override
  protected FailureAnalysis analyze(Throwable rootFailure, PoolConfigurationException failure) {
    StringBuilder description = new StringBuilder("The pool configuration is invalid:");
    for (ConfigurationProblem problem : failure.problems()) {
      description.append("\n\n    Key:    ").append(problem.key());
      if (problem.origin() != null) {
        description.append("\n    Origin: ").append(problem.origin());
      }
      description.append("\n    Cause:  ").append(problem.cause());
      description.append("\n    Fix:    ").append(problem.fix());
    }
    return new FailureAnalysis(
        description.toString(), "Apply each fix above and start again.", failure);
  }
}
