package dev.pool.spring.actuate;

import static dev.pool.spring.actuate.PoolsEndpoint.POOL_NAME;

import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;

/**
 * Hands a request's whole body to {@link PoolsEndpoint#tune}. Actuator matches a body's members to
 * parameters and drops the rest, so a mistyped setting would be answered with success.
 */
final class WholeBodyAdvisor implements OperationInvokerAdvisor {
  @Override
  public OperationInvoker apply(
      EndpointId endpoint,
      OperationType type,
      OperationParameters parameters,
      OperationInvoker invoker) {
    if (type != OperationType.WRITE || !endpoint.equals(EndpointId.of(PoolsEndpoint.ID))) {
      return invoker;
    }
    return request -> {
      Map<String, Object> body = new LinkedHashMap<>(request.getArguments());
      Object pool = body.remove(POOL_NAME);
      Map<String, Object> arguments = Map.of(POOL_NAME, pool, "settings", body);
      return invoker.invoke(new InvocationContext(SecurityContext.NONE, arguments));
    };
  }
}
