package dev.pool.spring.internal.async;

import static org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME;

import dev.pool.FrameworkAccess;
import dev.pool.PoolView;
import dev.pool.spring.PoolTask;
import dev.pool.spring.internal.Tasks;
import dev.pool.spring.internal.defaults.DefaultExecutor;
import dev.pool.spring.internal.defaults.OtherBeans;
import dev.pool.spring.internal.managed.ManagedPool;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolConfigurationException;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.aop.interceptor.SimpleAsyncUncaughtExceptionHandler;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.AnnotationAsyncExecutionInterceptor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/**
 * Spring's {@code Async} interceptor with three differences. A void method on a pool or a view is a
 * plain {@code execute}: it needs no future, and the pool sees its failure. A {@link PoolTask}
 * gives each call its options. And the search for a default executor overlooks our pools, so that
 * adding one moves no work.
 */
public final class PoolAsyncInterceptor extends AnnotationAsyncExecutionInterceptor {
  private final ConfigurableListableBeanFactory beans;
  private final Supplier<Optional<AsyncConfigurer>> configurer;
  private final Supplier<Executor> defaultExecutor;
  private final Supplier<Optional<AsyncUncaughtExceptionHandler>> usersHandler;
  private final Map<String, Executor> qualified = new ConcurrentHashMap<>();
  private final Map<Method, Route> routes = new ConcurrentHashMap<>();

  /**
   * Where the calls of one method on one class go, if to a pool; Spring looks anew on each call.
   */
  private record Route(
      @Nullable Class<?> targetType,
      Method method,
      @Nullable PoolView pool,
      @Nullable CallOptions options,
      @Nullable Route next) {}

  PoolAsyncInterceptor(ConfigurableListableBeanFactory beans) {
    super(null);
    this.beans = beans;
    configurer = SingletonSupplier.of(this::findConfigurer);
    defaultExecutor = SingletonSupplier.of(this::findDefaultExecutor);
    usersHandler = SingletonSupplier.of(this::findUsersHandler);
    configure(
        defaultExecutor,
        () -> usersHandler.get().orElseGet(SimpleAsyncUncaughtExceptionHandler::new));
    setBeanFactory(beans);
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    Route route = routeOf(call);
    PoolView pool = route.pool();
    if (pool == null) {
      return super.invoke(call);
    }
    CallOptions options = route.options();
    try {
      return submit(call, route.method(), options == null ? pool : options.viewFor(call));
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e); // A bean may be a plain ThreadPool.
    }
  }

  private @Nullable Future<?> submit(MethodInvocation call, Method method, PoolView pool) {
    if (returnsNothing(method)) {
      pool.execute(() -> run(call, method));
      return null;
    }
    Callable<@Nullable Object> task = () -> resultOf(call);
    return method.getReturnType() == Future.class
        ? pool.submit(task)
        : pool.submitCompletable(task);
  }

  private Route routeOf(MethodInvocation call) {
    Object target = call.getThis();
    Class<?> type = target == null ? null : AopUtils.getTargetClass(target);
    Route route = routes.get(call.getMethod());
    // Beans that share an inherited or interface method may name different executors for it.
    for (Route known = route; known != null; known = known.next()) {
      if (known.targetType() == type) {
        return known;
      }
    }

    Method method = BridgeMethodResolver.getMostSpecificMethod(call.getMethod(), type);
    route = newRoute(method, type, route);
    routes.put(call.getMethod(), route);
    return route;
  }

  private Route newRoute(Method method, @Nullable Class<?> type, @Nullable Route next) {
    if (!canServe(method)) {
      return new Route(type, method, null, null, next);
    }
    String qualifier = qualifierOf(method);
    Executor executor =
        qualifier.isEmpty() ? defaultExecutor() : findQualifiedExecutor(beans, qualifier);
    PoolTask task = type == null ? null : CallOptions.annotationOf(method, type);
    if (executor instanceof PoolView pool) {
      CallOptions options = task == null ? null : CallOptions.of(task, method, pool, beans);
      return new Route(type, method, pool, options, next);
    }
    if (task != null) {
      throw new PoolConfigurationException(List.of(notOnAPool(method, qualifier)));
    }
    return new Route(type, method, null, null, next);
  }

  private static ConfigurationProblem notOnAPool(Method method, String qualifier) {
    return ConfigurationProblem.onMethod(
        "@PoolTask",
        method,
        "The method runs on %s, which is no pool, so the annotation would be ignored."
            .formatted(qualifier.isEmpty() ? "the default executor" : "'" + qualifier + "'"),
        qualifier.isEmpty()
            ? "Name a pool in @Async, or set pool.primary."
            : "Name a pool in @Async.");
  }

  /** Throws the {@link PoolConfigurationException} that the method's first call would. */
  public void checkOptions(Method method, Class<?> type) {
    var unused = newRoute(method, type, null);
  }

  /** Whether a pool can give what the method returns. */
  public static boolean canServe(Method method) {
    Class<?> type = method.getReturnType();
    return returnsNothing(method) || type == Future.class || type == CompletableFuture.class;
  }

  private static boolean returnsNothing(Method method) {
    Class<?> type = method.getReturnType();
    return type == void.class || type.getName().equals("kotlin.Unit");
  }

  private void run(MethodInvocation call, Method method) {
    try {
      call.proceed();
    } catch (Throwable thrown) {
      Throwable failure = unwrap(thrown);
      try {
        AsyncUncaughtExceptionHandler handler = usersHandler.get().orElse(null);
        if (handler != null) {
          handler.handleUncaughtException(failure, method, call.getArguments());
          FrameworkAccess.skipLog(failure);
        }
      } catch (Throwable handlerFailure) {
        logger.warn("The AsyncUncaughtExceptionHandler failed for " + method, handlerFailure);
      }
      Tasks.<RuntimeException>rethrow(failure);
    }
  }

  private static @Nullable Object resultOf(MethodInvocation call) {
    try {
      return call.proceed() instanceof Future<?> future ? future.get() : null;
    } catch (Throwable thrown) {
      Tasks.<RuntimeException>rethrow(unwrap(thrown));
      return null;
    }
  }

  private static Throwable unwrap(Throwable thrown) {
    Throwable cause = thrown instanceof ExecutionException ? thrown.getCause() : null;
    return cause != null ? cause : thrown;
  }

  @Override
  protected @Nullable Executor findQualifiedExecutor(
      @Nullable BeanFactory beanFactory, String qualifier) {
    Executor known = qualified.get(qualifier);
    return known != null ? known : super.findQualifiedExecutor(beanFactory, qualifier);
  }

  /** Looks up now what a first call from a destroy method could no longer get from the context. */
  public void prepare(PoolConfiguration configuration) {
    for (PoolDefinition pool : configuration.pools()) {
      Executor executor = beans.getBean(pool.name(), Executor.class);
      qualified.put(pool.name(), executor);
      Stream.of(beans.getAliases(pool.name())).forEach(alias -> qualified.put(alias, executor));
    }
    var unused = usersHandler.get();
    String primary = configuration.primary();
    if (primary != null && !defaultExecutor().equals(qualified.get(primary))) {
      logger.warn(
          "pool.primary is '%s', but bare @Async methods stay on the executor of your AsyncConfigurer."
              .formatted(primary));
    }
  }

  /** Returns the executor of a bare {@code Async} method. */
  public Executor defaultExecutor() {
    return defaultExecutor.get();
  }

  /** Whether an {@code AsyncConfigurer} of the application's may choose the default executor. */
  public boolean hasConfigurer() {
    return !OtherBeans.usersNames(beans, AsyncConfigurer.class).isEmpty();
  }

  /** Returns the executor's name as the method gives it, placeholders resolved, or "". */
  public String qualifierOf(Method method) {
    String written = Objects.requireNonNullElse(getExecutorQualifier(method), "");
    return Objects.requireNonNullElse(
        new EmbeddedValueResolver(beans).resolveStringValue(written), "");
  }

  private Optional<AsyncConfigurer> findConfigurer() {
    List<AsyncConfigurer> all = beans.getBeanProvider(AsyncConfigurer.class).stream().toList();
    Assert.state(all.size() <= 1, () -> "Define at most one AsyncConfigurer, but there are " + all);
    return all.stream().findFirst();
  }

  /** Spring's default handler does not count: it only logs what the pool is about to report. */
  private Optional<AsyncUncaughtExceptionHandler> findUsersHandler() {
    return configurer
        .get()
        .map(AsyncConfigurer::getAsyncUncaughtExceptionHandler)
        .filter(handler -> handler.getClass() != SimpleAsyncUncaughtExceptionHandler.class);
  }

  private Executor findDefaultExecutor() {
    Executor executor =
        configurer.get().map(AsyncConfigurer::getAsyncExecutor).orElseGet(this::searchBeans);
    return executor instanceof DefaultExecutor forwarder ? forwarder.target() : executor;
  }

  private Executor searchBeans() {
    String name =
        beans.containsBean(APPLICATION_TASK_EXECUTOR_BEAN_NAME)
                && OtherBeans.isOurs(beans, APPLICATION_TASK_EXECUTOR_BEAN_NAME)
            ? APPLICATION_TASK_EXECUTOR_BEAN_NAME
            : OtherBeans.preferred(beans, TaskExecutor.class);
    if (name != null) {
      return beans.getBean(name, Executor.class);
    }
    Executor springsChoice = getDefaultExecutor(beans);
    if (springsChoice != null && !OtherBeans.isOurs(springsChoice.getClass())) {
      return springsChoice;
    }
    return beans.containsBean(DEFAULT_TASK_EXECUTOR_BEAN_NAME)
        ? beans.getBean(DEFAULT_TASK_EXECUTOR_BEAN_NAME, Executor.class)
        : new SimpleAsyncTaskExecutor();
  }
}
