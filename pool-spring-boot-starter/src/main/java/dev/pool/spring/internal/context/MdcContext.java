package dev.pool.spring.internal.context;

import dev.pool.TaskContext;
import java.util.Map;
import org.slf4j.MDC;

/** A copy of the logging context. With an empty one, the usual case, nothing is allocated here. */
final class MdcContext implements TaskContext, TaskContext.Scope {
  private static final MdcContext EMPTY = new MdcContext(Map.of());

  private final Map<String, String> entries;

  private MdcContext(Map<String, String> entries) {
    this.entries = entries;
  }

  static MdcContext capture() {
    Map<String, String> entries = MDC.getCopyOfContextMap();
    return entries == null || entries.isEmpty() ? EMPTY : new MdcContext(entries);
  }

  @Override
  public Scope enter() {
    MdcContext previous = capture();
    if (previous != this) {
      install();
    }
    return previous;
  }

  /** As a scope, this is the context that the thread had before. */
  @Override
  public void close() {
    install();
  }

  private void install() {
    if (this == EMPTY) {
      MDC.clear();
    } else {
      MDC.setContextMap(entries);
    }
  }
}
