package dev.pool.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the calls of an {@code Async} method a key, a priority or a timeout on its pool.
 *
 * <pre>
 * &#64;Async("orders")
 * &#64;PoolTask(key = "#order.customerId", timeout = "2s")
 * public CompletableFuture&lt;Receipt&gt; charge(Order order) { ... }
 * </pre>
 *
 * <p>On a class it serves each {@code Async} method that has none of its own. It also works as a
 * meta-annotation.
 *
 * <p>An expression is SpEL, evaluated on the caller. It sees the arguments as {@code #order},
 * {@code #p0} or {@code #a0}, beans as {@code @name}, and {@code args}, {@code method}, {@code
 * methodName}, {@code target} and {@code targetClass} of {@code #root}. If it fails or gives null,
 * the call throws {@link IllegalArgumentException} and no task is made.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface PoolTask {
  /**
   * An expression for the key. Calls with equal keys run one at a time, in the order of the calls,
   * whichever method of the pool they go to. Arrays are compared by their elements.
   */
  String key() default "";

  /**
   * An expression for an {@code int}; higher starts sooner. Needs {@code queue-order: priority}.
   */
  String priority() default "";

  /** The time from the call to the end of its task, such as {@code 2s}, or a placeholder. */
  String timeout() default "";
}
