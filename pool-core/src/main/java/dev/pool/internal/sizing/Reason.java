package dev.pool.internal.sizing;

/** Why the limit is what it is. */
enum Reason {
  UNNEEDED("held at ", ": no task waits for a thread"),
  SEARCHING("trying ", ": looking for the size with the most throughput"),
  ENOUGH("held at ", ": more threads gave no more throughput"),
  CEILING("held at ", " by max-size: more threads would still help"),
  FAILURES("held at ", ": more threads made tasks fail"),
  ALL_FAIL("cut to ", ": every task failed"),
  SILENCE("raised to ", ": no task has ended for a while, so a thread is added now and then"),
  TINY_TASKS("held at ", ": the tasks are too short for more threads to help");

  private final String before;
  private final String after;

  Reason(String before, String after) {
    this.before = before;
    this.after = after;
  }

  String explain(int limit) {
    return before + limit + after;
  }
}
