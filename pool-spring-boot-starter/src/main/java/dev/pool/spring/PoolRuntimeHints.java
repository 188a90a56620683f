package dev.pool.spring;

import dev.pool.spring.internal.context.TaskContexts;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.ListableBeanFactory;

/** What a native image needs beyond the hints that Spring derives from the bean definitions. */
final class PoolRuntimeHints implements RuntimeHintsRegistrar {
  @Override
  public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
    hints.reflection().registerTypeIfPresent(loader, TaskContexts.MDC_TYPE, type -> {});
    hints.reflection().registerTypeIfPresent(loader, TaskContexts.PROPAGATION_TYPE, type -> {});
    hints.proxies().registerJdkProxy(ListableBeanFactory.class);
  }
}
