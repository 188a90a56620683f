package dev.pool.spring.internal.settings;

/** What travels with a task from the thread that submits it. */
public enum ContextMode {
  /** Nothing. */
  NONE,
  /** The logging MDC. */
  MDC,
  /** The MDC and whatever Micrometer's context propagation knows. */
  ALL
}
