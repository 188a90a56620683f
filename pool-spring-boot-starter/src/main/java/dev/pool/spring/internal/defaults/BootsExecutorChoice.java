package dev.pool.spring.internal.defaults;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.task.AsyncTaskExecutor;

/**
 * For STOMP and for starting JPA, Spring Boot takes the only {@code AsyncTaskExecutor} bean, or
 * else the one keyed {@code applicationTaskExecutor}. Each pool would change that count, and an
 * alias is no key. So the factory methods that choose are handed the executors without our beans,
 * and with the pool that stands in for Boot's executor under that key.
 */
public final class BootsExecutorChoice {
  /** The beans that choose, in Spring Boot 3.5 and in 4. */
  private static final List<String> STOMP =
      List.of(
          "webSocketMessageBrokerExecutorConfigurer", "springBootWebSocketMessageBrokerConfigurer");

  private static final List<String> JPA =
      List.of("entityManagerFactoryBootstrapExecutorCustomizer", "entityManagerFactoryBuilder");

  private static final String KEY = BootBean.EXECUTOR.beanName;

  private BootsExecutorChoice() {}

  /** Call it while Boot's executor is still defined, with the pool that will take its place. */
  public static void preserve(ConfigurableListableBeanFactory beans, @Nullable String successor) {
    // STOMP has threads of its own, and leaves them only for a bean that has the name.
    boolean named = KEY.equals(successor) || beans.containsBean(KEY);
    STOMP.forEach(name -> supplyArgument(beans, name, successor != null && named));
    JPA.forEach(name -> supplyArgument(beans, name, successor != null));
  }

  private static void supplyArgument(
      ConfigurableListableBeanFactory beans, String name, boolean withSuccessor) {
    // Asking for the type also makes Spring find the factory method.
    if (!beans.containsBeanDefinition(name)
        || !OtherBeans.isBoots(beans, name)
        || beans.getType(name, false) == null) {
      return;
    }
    Method method = OtherBeans.definition(beans, name).getResolvedFactoryMethod();
    List<Class<?>> parameters = method == null ? List.of() : List.of(method.getParameterTypes());
    Map.of(Map.class, "executors", ListableBeanFactory.class, "beanFactory")
        .forEach(
            (type, maker) -> {
              if (parameters.contains(type)) {
                beans
                    .getBeanDefinition(name)
                    .getConstructorArgumentValues()
                    .addIndexedArgumentValue(
                        parameters.indexOf(type), argument(maker, withSuccessor));
              }
            });
  }

  private static RootBeanDefinition argument(String maker, boolean withSuccessor) {
    RootBeanDefinition argument = new RootBeanDefinition(BootsExecutorChoice.class);
    argument.setFactoryMethodName(maker);
    argument.setAutowireMode(AbstractBeanDefinition.AUTOWIRE_CONSTRUCTOR);
    argument.setSynthetic(true);
    argument.getConstructorArgumentValues().addIndexedArgumentValue(0, withSuccessor);
    return argument;
  }

  /** Makes the argument of a method that has the executors injected. */
  static Map<String, Object> executors(
      boolean withSuccessor,
      ConfigurableListableBeanFactory beans,
      Map<String, AsyncTaskExecutor> all) {
    Map<String, Object> others = new LinkedHashMap<>(all);
    others.keySet().removeIf(name -> OtherBeans.isOurs(beans, name));
    if (withSuccessor) {
      others.put(KEY, beans.getBean(KEY));
    }
    return others;
  }

  /** Makes the argument of a method that looks the executors up. */
  static ListableBeanFactory beanFactory(
      boolean withSuccessor, ConfigurableListableBeanFactory beans) {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.getName().equals("getBeansOfType") && arguments[0] == AsyncTaskExecutor.class
                ? executors(withSuccessor, beans, beans.getBeansOfType(AsyncTaskExecutor.class))
                : AopUtils.invokeJoinpointUsingReflection(beans, method, arguments);
    Class<?>[] types = {ListableBeanFactory.class};
    return (ListableBeanFactory) Proxy.newProxyInstance(types[0].getClassLoader(), types, handler);
  }
}
