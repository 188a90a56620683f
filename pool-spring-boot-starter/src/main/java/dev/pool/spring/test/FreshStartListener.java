package dev.pool.spring.test;

import static org.springframework.test.context.support.DependencyInjectionTestExecutionListener.REINJECT_DEPENDENCIES_ATTRIBUTE;

import java.util.Collection;
import java.util.List;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.core.Ordered;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Calls {@link FreshStart} around each test. Only Spring's test framework loads this class. */
final class FreshStartListener implements TestExecutionListener, Ordered {
  /** Last before a test and so first after it: tasks end before mocks and data are reset. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public void prepareTestInstance(TestContext test) throws InterruptedException {
    beforeTestMethod(test); // A BeforeAll method may come between the two.
  }

  @Override
  public void beforeTestMethod(TestContext test) throws InterruptedException {
    for (FreshStart start : startsOf(test)) {
      start.remember();
    }
  }

  @Override
  public void afterTestMethod(TestContext test) throws InterruptedException {
    // A test that timed out may have left its thread interrupted.
    boolean interrupted = Thread.interrupted();
    try {
      for (FreshStart start : startsOf(test)) {
        if (!start.restore()) {
          test.markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
          test.setAttribute(REINJECT_DEPENDENCIES_ATTRIBUTE, true);
          return;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static Collection<FreshStart> startsOf(TestContext test) {
    return test.hasApplicationContext()
        ? BeanFactoryUtils.beansOfTypeIncludingAncestors(
                test.getApplicationContext(), FreshStart.class, false, false)
            .values()
        : List.of();
  }
}
