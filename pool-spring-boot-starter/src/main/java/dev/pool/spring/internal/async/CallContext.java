package dev.pool.spring.internal.async;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.BeanResolver;
import org.springframework.expression.ConstructorResolver;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.MethodResolver;
import org.springframework.expression.OperatorOverloader;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.TypeComparator;
import org.springframework.expression.TypeConverter;
import org.springframework.expression.TypeLocator;
import org.springframework.expression.TypedValue;

/**
 * What an expression sees of one call. Spring's context for a method fills a map on each call,
 * which costs more than all the rest; this one reads the arguments where they are.
 *
 * @param positions where each variable is among the arguments
 */
record CallContext(EvaluationContext shared, Map<String, Integer> positions, CallRoot root)
    implements EvaluationContext {

  @Override
  public @Nullable Object lookupVariable(String name) {
    Integer position = positions.get(name);
    return position == null ? null : root.args()[position];
  }

  @Override
  public void setVariable(String name, @Nullable Object value) {
    throw new EvaluationException("#" + name + " cannot be assigned.");
  }

  @Override
  public boolean isAssignmentEnabled() {
    return false;
  }

  @Override
  public TypedValue getRootObject() {
    return new TypedValue(root);
  }

  @Override
  public List<PropertyAccessor> getPropertyAccessors() {
    return shared.getPropertyAccessors();
  }

  @Override
  public List<ConstructorResolver> getConstructorResolvers() {
    return shared.getConstructorResolvers();
  }

  @Override
  public List<MethodResolver> getMethodResolvers() {
    return shared.getMethodResolvers();
  }

  @Override
  public @Nullable BeanResolver getBeanResolver() {
    return shared.getBeanResolver();
  }

  @Override
  public TypeLocator getTypeLocator() {
    return shared.getTypeLocator();
  }

  @Override
  public TypeConverter getTypeConverter() {
    return shared.getTypeConverter();
  }

  @Override
  public TypeComparator getTypeComparator() {
    return shared.getTypeComparator();
  }

  @Override
  public OperatorOverloader getOperatorOverloader() {
    return shared.getOperatorOverloader();
  }
}
