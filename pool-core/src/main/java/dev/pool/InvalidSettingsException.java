package dev.pool;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;

/** Lists everything that is wrong with a pool's settings. */
public final class InvalidSettingsException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /**
   * One mistake.
   *
   * @param setting the setting at fault in its dashed form, such as {@code core-size}
   * @param cause what is wrong, with the setting's name and value
   * @param fix what to do about it
   * @param cannotAct whether the setting is only useless beside the others, so that leaving it out
   *     mends this
   */
  public record Problem(String setting, String cause, String fix, boolean cannotAct)
      implements Serializable {}

  private final List<Problem> problems;

  InvalidSettingsException(String pool, List<Problem> problems) {
    super(
        problems.stream()
            .map(problem -> problem.cause() + " " + problem.fix())
            .collect(joining("\n", "Pool '" + pool + "': ", "")));
    this.problems = List.copyOf(problems);
  }

  /** Returns the mistakes; there is at least one. */
  public List<Problem> problems() {
    return problems;
  }
}
