package dev.pool.spring.actuate;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_BAD_REQUEST;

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
  // The names of the parameters of tune.
  private static final String POOL_NAME = "poolName";
  private static final String SETTINGS = "settings";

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
      // Spring Boot 3.5 lets a member of the body or a query parameter replace the path's value of
      // the same name. Only the path's value is an array.
      if (!(body.remove(POOL_NAME) instanceof String[] path)) {
        return PoolsEndpoint.refusal(
            STATUS_BAD_REQUEST,
            "The path names the pool. Remove " + POOL_NAME + " from the body and the query.");
      }
      Map<String, Object> arguments = Map.of(POOL_NAME, path, SETTINGS, body);
      return invoker.invoke(new InvocationContext(SecurityContext.NONE, arguments));
    };
  }
}
