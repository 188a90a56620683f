package dev.pool.stress;

import static dev.pool.stress.Timing.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.pool.internal.queue.SegmentQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZI_Result;

/** The queue's part in closing and cancelling. With no thread to start, samples are plentiful. */
public final class QueueStress {
  private static final int CAPACITY = 16;
  private static final long STAGGER_NANOS = 300;

  private QueueStress() {}

  /**
   * What {@code shutdownNow} does, against two offers: the second moves the tail past the first.
   */
  @JCStressTest
  @State
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "Both were refused.")
  @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "One was accepted and drained.")
  @Outcome(id = "2, 2", expect = ACCEPTABLE, desc = "Both were accepted and drained.")
  public static class OfferAgainstCloseAndDrain {
    private final SegmentQueue queue = new SegmentQueue(CAPACITY);

    @Actor
    public void caller(II_Result result) {
      stagger(STAGGER_NANOS);
      int first = queue.offer(new Task(), 0) ? 1 : 0;
      int second = queue.offer(new Task(), 0) ? 1 : 0;
      result.r1 = first + second;
    }

    @Actor
    public void closer(II_Result result) {
      stagger(STAGGER_NANOS);
      queue.close();
      int drained = 0;
      while (queue.poll() != null) {
        drained++;
      }
      result.r2 = drained;
    }
  }

  /** A cancel takes a task out as a worker takes it. */
  @JCStressTest
  @State
  @Outcome(id = "true, false, 0", expect = ACCEPTABLE, desc = "The worker got it.")
  @Outcome(id = "false, true, 0", expect = ACCEPTABLE, desc = "The canceller got it.")
  public static class RemoveAgainstPoll {
    private final SegmentQueue queue = new SegmentQueue(CAPACITY);
    private final Task task = new Task();

    public RemoveAgainstPoll() {
      queue.offer(task, 0);
    }

    @Actor
    public void worker(ZZI_Result result) {
      stagger(STAGGER_NANOS);
      result.r1 = queue.poll() != null;
    }

    @Actor
    public void canceller(ZZI_Result result) {
      stagger(STAGGER_NANOS);
      result.r2 = queue.remove(task);
    }

    @Arbiter
    public void judge(ZZI_Result result) {
      result.r3 = queue.size();
    }
  }
}
