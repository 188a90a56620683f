package dev.pool.spring.internal.async;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.NativeDetector;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;

/** One SpEL expression over the arguments of one method. */
final class CallExpression {
  private static final Set<String> OWN_VARIABLES = Set.of("root", "this");
  private static final Set<String> ROOT_PROPERTIES =
      Set.of("args", "method", "methodName", "target", "targetClass");

  private final String label;
  private final Method method;
  private final SpelExpression expression;
  private final String @Nullable [] names;
  private final Map<String, Integer> positions = new HashMap<>();
  private final StandardEvaluationContext shared = new StandardEvaluationContext();

  private CallExpression(String label, String text, Method method, ConfigurableBeanFactory beans) {
    this.label = label;
    this.method = method;
    ClassLoader loader = beans.getBeanClassLoader();
    // Mixed mode goes back to interpreting when an argument is of another class than before.
    SpelCompilerMode mode =
        NativeDetector.inNativeImage() ? SpelCompilerMode.OFF : SpelCompilerMode.MIXED;
    expression = new SpelExpressionParser(new SpelParserConfiguration(mode, loader)).parseRaw(text);
    shared.setBeanResolver(new BeanFactoryResolver(beans));
    shared.setTypeLocator(new StandardTypeLocator(loader));
    names = new DefaultParameterNameDiscoverer().getParameterNames(method);
    for (int i = 0; i < method.getParameterCount(); i++) {
      positions.putIfAbsent("p" + i, i);
      positions.putIfAbsent("a" + i, i);
      if (names != null) {
        positions.put(names[i], i);
      }
    }
  }

  /**
   * Returns null for a blank text or one that is no SpEL. Tells of each mistake's cause and fix.
   *
   * @param label begins the message of a call that fails
   */
  static @Nullable CallExpression parse(
      String label,
      String text,
      Method method,
      ConfigurableBeanFactory beans,
      BiConsumer<String, String> mistakes) {
    if (text.isBlank()) {
      return null;
    }
    try {
      CallExpression parsed = new CallExpression(label, text, method, beans);
      parsed.checkNames(parsed.expression.getAST(), true, mistakes);
      return parsed;
    } catch (ParseException | IllegalStateException e) {
      mistakes.accept(
          "It is no SpEL expression (%s).".formatted(e.getMessage()),
          "Write one such as #order.customerId, without #{ } around it.");
      return null;
    }
  }

  /** SpEL takes an unknown variable for null, and minds an unknown property only on a call. */
  private void checkNames(SpelNode node, boolean onRoot, BiConsumer<String, String> mistakes) {
    if (node instanceof VariableReference) {
      String name = node.toStringAST().substring(1);
      if (!positions.containsKey(name) && !OWN_VARIABLES.contains(name)) {
        mistakes.accept("The method has no argument #" + name + ".", useAnArgument());
      }
    } else if (node instanceof PropertyOrFieldReference property
        && onRoot
        && !ROOT_PROPERTIES.contains(property.getName())) {
      mistakes.accept(
          "'%s' is unknown: an argument begins with #, and a text stands in single quotes."
              .formatted(property.getName()),
          useAnArgument());
    }
    // In these a bare name is a map's key or a property of an element.
    boolean ownScope =
        node instanceof Indexer
            || node instanceof InlineMap
            || node instanceof Projection
            || node instanceof Selection;
    for (int i = 0; i < node.getChildCount(); i++) {
      boolean followsADot = node instanceof CompoundExpression && i > 0;
      checkNames(node.getChild(i), onRoot && !ownScope && !followsADot, mistakes);
    }
  }

  private String useAnArgument() {
    if (method.getParameterCount() == 0) {
      return "Add the argument, or use a constant.";
    }
    return IntStream.range(0, method.getParameterCount())
        .mapToObj(i -> names == null ? "#p" + i : "#" + names[i])
        .collect(joining(" or ", "Use ", names == null ? ", or compile with -parameters." : "."));
  }

  /**
   * Evaluates it for one call.
   *
   * @throws IllegalArgumentException if it fails, or gives null or no {@code type}
   */
  <T> T valueFor(MethodInvocation call, Class<T> type) {
    CallRoot root = new CallRoot(method, requireNonNull(call.getThis()), call.getArguments());
    T result;
    try {
      Object value = expression.getValue(new CallContext(shared, positions, root), root);
      result =
          type.isInstance(value)
              ? type.cast(value)
              : DefaultConversionService.getSharedInstance().convert(value, type);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(label + " failed: " + e.getMessage(), e);
    }
    if (result == null) {
      throw new IllegalArgumentException(
          label + " is null. Give it a default with ?: if it may be.");
    }
    return result;
  }
}
