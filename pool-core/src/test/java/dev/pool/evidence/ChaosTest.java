package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.HOURS;

import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Mistreats one random pool after another until {@code -Dchaos.tasks} tasks have been accepted. The
 * rounds' seeds count up from {@code -Dchaos.seed}. A seed fixes a round's settings and what each
 * producer does, but not how the threads interleave: {@code -Dchaos.step=0} repeats one seed.
 */
@ExtendWith(QuietLog.class)
class ChaosTest {
  private static final long TASKS = Long.getLong("chaos.tasks", 500_000);
  private static final int FEWEST_ROUNDS = 400;
  private static final long FIRST_SEED = Long.getLong("chaos.seed", 1);
  private static final long STEP = Long.getLong("chaos.step", 1);

  @Test
  @Timeout(value = 24, unit = HOURS) // Each round has a limit of its own.
  void everyTaskHasExactlyOneFate() throws InterruptedException {
    Map<Ticket.Fate, Long> fates = new EnumMap<>(Ticket.Fate.class);
    long accepted = 0;
    int rounds = 0;
    while (accepted < TASKS || rounds < FEWEST_ROUNDS) {
      ChaosRound round = new ChaosRound(new ChaosPlan(FIRST_SEED + STEP * rounds++, TASKS));
      Watchdog.run(round::toString, round::play);
      accepted += round.ledger.accepted();
      for (Ticket.Fate fate : Ticket.Fate.values()) {
        fates.merge(fate, round.ledger.count(fate), Long::sum);
      }
    }
    System.out.printf(
        "Chaos on Java %d: %d tasks accepted by %d pools, none lost: %s%n",
        Runtime.version().feature(), accepted, rounds, fates);
  }
}
