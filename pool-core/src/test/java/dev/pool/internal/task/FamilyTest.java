package dev.pool.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.internal.sync.BriefLock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FamilyTest {
  private final Family family = new Family(new Family(null));

  private Runnable addChild() {
    Child child = new Child(() -> {}, family, true);
    family.admitted(child, any -> true);
    return child;
  }

  /** Either question can block, and a virtual thread would then leave its carrier with the lock. */
  @Test
  void choosingAsksAboutTheChildrenWithoutTheLock() {
    Runnable oldest = addChild();
    Runnable middle = addChild();
    Runnable started = addChild();
    List<Runnable> offered = new ArrayList<>();

    Runnable chosen =
        family.choose(
            task -> {
              assertThat(family.state).isEqualTo(BriefLock.FREE);
              return task != started;
            },
            task -> {
              assertThat(family.state).isEqualTo(BriefLock.FREE);
              offered.add(task);
              return task == oldest ? task : null;
            });

    assertThat(chosen).isSameAs(oldest);
    assertThat(offered).containsExactly(middle, oldest);
    assertThat(family.size()).isEqualTo(2);
  }

  @Test
  void childThatArrivesDuringAChoiceIsKept() {
    Runnable started = addChild();
    List<Runnable> late = new ArrayList<>();

    Runnable chosen =
        family.choose(
            task -> {
              if (late.isEmpty() && family.state == BriefLock.FREE) {
                late.add(addChild());
              }
              return task != started;
            },
            task -> task);

    assertThat(late).containsExactly(chosen);
  }
}
