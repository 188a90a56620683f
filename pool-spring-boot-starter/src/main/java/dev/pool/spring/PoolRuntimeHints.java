package dev.pool.spring;

import dev.pool.LiveSettings;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import dev.pool.spring.internal.context.TaskContexts;
import dev.pool.spring.internal.settings.SinglePoolProperties;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.ListableBeanFactory;

/** What a native image needs beyond the hints that Spring derives from the bean definitions. */
final class PoolRuntimeHints implements RuntimeHintsRegistrar {
  @Override
  public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
    hints.reflection().registerTypeIfPresent(loader, TaskContexts.MDC_TYPE, type -> {});
    hints.reflection().registerTypeIfPresent(loader, TaskContexts.PROPAGATION_TYPE, type -> {});
    // A setting's methods are found by its name.
    hints
        .reflection()
        .registerType(SinglePoolProperties.class, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
    for (Class<?> type : List.of(PoolBuilder.class, LiveSettings.class, PoolSettings.class)) {
      hints.reflection().registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS);
    }
    hints.proxies().registerJdkProxy(ListableBeanFactory.class);
  }
}
