package dev.pool;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Collects what is logged about one pool, and keeps it off the console. */
final class LogCapture extends Handler {
  // System.Logger writes to java.util.logging unless another back end is installed.
  private static final Logger LOGGER = Logger.getLogger("dev.pool");

  private final String pool;
  private final List<LogRecord> records = new CopyOnWriteArrayList<>();

  LogCapture(String pool) {
    this.pool = pool;
    LOGGER.addHandler(this);
    LOGGER.setUseParentHandlers(false);
  }

  List<LogRecord> records() {
    return records;
  }

  List<String> lines() {
    return records.stream().map(LogCapture::text).toList();
  }

  List<String> warnings() {
    return records.stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogCapture::text)
        .toList();
  }

  private static String text(LogRecord entry) {
    return new SimpleFormatter().formatMessage(entry);
  }

  @Override
  public void publish(LogRecord entry) {
    if (text(entry).contains(pool)) {
      records.add(entry);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    LOGGER.removeHandler(this);
    LOGGER.setUseParentHandlers(true);
  }
}
