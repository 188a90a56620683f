package dev.pool.internal.task;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Tells reading a failure from only looking at its future, where the JDK makes the same call for
 * both. Only the caller differs, so this walks the stack: ask only while a failure is unread.
 */
final class Readers {
  /** Leaves room for a few futures that delegate to ours. */
  private static final int DEEPEST_LOOK = 12;

  private Readers() {}

  /**
   * Whether {@code get} was called by the default {@code state} or {@code resultNow}, which throw
   * its failure away. Code for Java 17 cannot override {@code state}, for want of its return type.
   */
  static boolean getOnlyLooks() {
    return Runtime.version().feature() >= 19
        && callers(DEEPEST_LOOK).stream().anyMatch(Readers::discardsFailure);
  }

  private static boolean discardsFailure(StackFrame frame) {
    return frame.getClassName().equals(Future.class.getName())
        && (frame.getMethodName().equals("state") || frame.getMethodName().equals("resultNow"));
  }

  /**
   * Whether the caller is a {@code CompletableFuture} that passes the outcome to a stage. A stage
   * that takes either of two futures asks for both, and then derives from the one that it takes.
   */
  static boolean stageTakesOutcome() {
    List<StackFrame> callers = callers(2);
    return !callers.isEmpty()
        && isCompletableFuture(callers.get(0))
        && callers.stream()
            .noneMatch(
                frame -> isCompletableFuture(frame) && frame.getMethodName().contains("Either"));
  }

  private static boolean isCompletableFuture(StackFrame frame) {
    return frame.getClassName().startsWith(CompletableFuture.class.getName());
  }

  /** Returns the nearest frames outside this package. */
  private static List<StackFrame> callers(int count) {
    String own = Readers.class.getPackageName();
    // The hidden frames are those of method references, which are callers too.
    return StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES)
        .walk(
            frames ->
                frames
                    .dropWhile(frame -> frame.getClassName().startsWith(own))
                    .limit(count)
                    .toList());
  }
}
