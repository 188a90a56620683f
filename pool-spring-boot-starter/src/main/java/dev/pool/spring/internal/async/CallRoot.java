package dev.pool.spring.internal.async;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/** The {@code #root} of an expression. SpEL compiles only what is public. */
@SuppressWarnings("ArrayRecordComponent") // It lives for one evaluation and is never compared.
public record CallRoot(Method method, Object target, @Nullable Object[] args) {
  public String methodName() {
    return method.getName();
  }

  public Class<?> targetClass() {
    return AopUtils.getTargetClass(target);
  }
}
