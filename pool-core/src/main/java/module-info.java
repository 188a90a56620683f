/** A thread pool, scheduler and future that lose no task and hang no caller. */
module dev.pool {
  requires static org.jspecify;

  exports dev.pool;
}
