package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The core as an application in a named module sees it. */
class ModuleTest {
  private static final String MAIN =
      """
      package app;

      import dev.pool.*;
      import java.lang.reflect.Method;
      import java.util.concurrent.*;

      public class Main implements Callable<String> {
        public String call() throws Exception {
          try (ScheduledThreadPool pool = Pools.scheduled("app", 1)) {
            Future<String> future = pool.submit(() -> "ran");
            future.get();
            for (Method method : future.getClass().getMethods()) {
              Class<?> home = method.getDeclaringClass();
              if (!home.getModule().isExported(home.getPackageName(), Main.class.getModule())) {
                return "cannot call " + method;
              }
            }
            return future.getClass().getMethod("get").invoke(future)
                + pool.submitCompletable(() -> " and chained").thenApply(text -> text).join()
                + pool.schedule(() -> " in time", 0, TimeUnit.SECONDS).get();
          }
        }
      }
      """;

  @TempDir Path folder;

  private static Path core() throws Exception {
    return Path.of(ThreadPool.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private int compile(String main) throws Exception {
    Path module =
        Files.writeString(
            folder.resolve("module-info.java"), "module app { requires dev.pool; exports app; }");
    Path source = Files.writeString(folder.resolve("Main.java"), main);
    String[] arguments = {
      "-proc:none",
      "-p",
      core().toString(),
      "-d",
      folder.resolve("app").toString(),
      module.toString(),
      source.toString()
    };
    return ToolProvider.getSystemJavaCompiler()
        .run(null, null, OutputStream.nullOutputStream(), arguments);
  }

  @Test
  void onlyTheApiIsExported() throws Exception {
    ModuleDescriptor module = ModuleFinder.of(core()).find("dev.pool").orElseThrow().descriptor();
    assertThat(module.exports()).map(Object::toString).containsExactly("dev.pool");
    assertThat(module.opens()).isEmpty();
    assertThat(compile("package app; public class Main { dev.pool.internal.sync.Clock clock; }"))
        .isNotZero();
  }

  @Test
  void namedModuleCanUseAPoolAndReflectOnItsFuture() throws Exception {
    assertThat(compile(MAIN)).isZero();
    ModuleLayer boot = ModuleLayer.boot();
    ModuleFinder modules = ModuleFinder.of(core(), folder.resolve("app"));
    ModuleLayer layer =
        boot.defineModulesWithOneLoader(
            boot.configuration().resolve(modules, ModuleFinder.of(), Set.of("app")),
            ClassLoader.getPlatformClassLoader());

    Object main = layer.findLoader("app").loadClass("app.Main").getConstructor().newInstance();

    assertThat(((Callable<?>) main).call()).isEqualTo("ran and chained in time");
  }

  @Test
  void futureInheritsNoMethodThatItDoesNotDeclare() {
    for (Class<?> type = PoolFutureTask.class.getSuperclass();
        type != Object.class;
        type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if ((method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0) {
          assertThat(PoolFutureTask.class.getDeclaredMethods())
              .extracting(Method::getName)
              .contains(method.getName());
        }
      }
    }
  }

  @Test
  void liveSettingsAreNoBuilder() {
    assertThat(ThreadPool.class.isSealed() && LiveSettings.class.isSealed()).isTrue();
    try (ThreadPool pool = Pools.single("closed")) {
      pool.reconfigure(
          settings -> assertThat(settings.maxSize(2)).isNotInstanceOf(PoolBuilder.class));
      assertThat(pool.settings().maxSize()).isEqualTo(2);
    }
  }
}
