package dev.pool.spring.internal.shutdown;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that is no daemon, as the workers are. It ends, and lets the JVM exit, once the
 * application's own threads have ended and the pools have nothing to do. Until then it waits in a
 * {@code join} and uses no CPU.
 */
final class KeepAlive {
  private static final String NAME = "pool-keep-alive";

  /** Takes the place of {@code main} and waits for every other thread, this one too. */
  private static final String JVM_EXIT_THREAD = "DestroyJavaVM";

  private static final long LOOK_EVERY_MILLIS = 100;

  private final Thread thread;

  private KeepAlive(PoolGroup pools) {
    thread = new Thread(null, () -> hold(pools), NAME, 0, false);
    thread.setDaemon(false);
  }

  static KeepAlive start(PoolGroup pools) {
    KeepAlive keepAlive = new KeepAlive(pools);
    keepAlive.thread.start();
    return keepAlive;
  }

  void stop() {
    thread.interrupt();
  }

  private static void hold(PoolGroup pools) {
    try {
      // Look twice: the last task may have started a thread, and the timer of a scheduler without
      // a capacity is out of sight for a moment when it falls due.
      int quietLooks = 0;
      while (quietLooks < 2) {
        Thread other = applicationThread();
        if (other != null) {
          other.join();
          quietLooks = 0;
        } else {
          Thread.sleep(LOOK_EVERY_MILLIS);
          quietLooks = pools.isFinished() ? quietLooks + 1 : 0;
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  /** Looks only in our own thread group: a launcher outside it may be waiting for us. */
  private static @Nullable Thread applicationThread() {
    Thread[] threads = new Thread[2 * Thread.activeCount() + 16];
    return Arrays.stream(threads, 0, Thread.enumerate(threads))
        .filter(other -> !other.isDaemon())
        .filter(other -> !other.getName().equals(NAME) && !other.getName().equals(JVM_EXIT_THREAD))
        .findFirst()
        .orElse(null);
  }
}
