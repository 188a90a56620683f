package dev.pool.spring.actuate;

import static dev.pool.spring.actuate.PoolsEndpoint.POOL_NAME;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.web.ExposableWebEndpoint;
import org.springframework.boot.actuate.endpoint.web.WebEndpointsSupplier;
import org.springframework.boot.actuate.endpoint.web.WebOperation;
import org.springframework.boot.actuate.endpoint.web.WebOperationRequestPredicate;

/**
 * Maps each pool to a literal path of its own. Spring Boot 3.5 lets a query parameter or a member
 * of the body replace a path variable, and the operation cannot tell. A request would then pass a
 * security rule for one pool's path and reach another pool.
 */
final class PathPerPool implements WebEndpointsSupplier {
  private static final String VARIABLE = "{" + POOL_NAME + "}";
  private static final String NO_POOL = "";

  private final WebEndpointsSupplier discovered;
  private final List<String> pools;

  PathPerPool(WebEndpointsSupplier discovered, List<String> pools) {
    this.discovered = discovered;
    // Any other name would read as a pattern, or as more than one segment.
    this.pools = pools.stream().filter(name -> name.matches("[^/{}*?]+")).toList();
  }

  @Override
  public Collection<ExposableWebEndpoint> getEndpoints() {
    return discovered.getEndpoints().stream().map(this::withPaths).toList();
  }

  private ExposableWebEndpoint withPaths(ExposableWebEndpoint endpoint) {
    return endpoint.getEndpointId().equals(EndpointId.of(PoolsEndpoint.ID))
        ? new Endpoint(endpoint, endpoint.getOperations().stream().flatMap(this::expand).toList())
        : endpoint;
  }

  /** The variable stays, to answer for unknown pools. It comes last, so the links show it. */
  private Stream<WebOperation> expand(WebOperation operation) {
    return operation.getRequestPredicate().getPath().endsWith(VARIABLE)
        ? Stream.concat(pools.stream(), Stream.of(NO_POOL)).map(pool -> new OnPool(operation, pool))
        : Stream.of(operation);
  }

  private record OnPool(WebOperation operation, String pool) implements WebOperation {
    @Override
    public WebOperationRequestPredicate getRequestPredicate() {
      WebOperationRequestPredicate any = operation.getRequestPredicate();
      String path = pool.equals(NO_POOL) ? any.getPath() : any.getPath().replace(VARIABLE, pool);
      return new WebOperationRequestPredicate(
          path, any.getHttpMethod(), any.getConsumes(), any.getProduces());
    }

    @Override
    public Object invoke(InvocationContext request) {
      Map<String, Object> arguments = new LinkedHashMap<>(request.getArguments());
      arguments.put(POOL_NAME, pool);
      return operation.invoke(new InvocationContext(SecurityContext.NONE, arguments));
    }

    @Override
    public String getId() {
      return operation.getId();
    }

    @Override
    public OperationType getType() {
      return operation.getType();
    }

    @Override
    public boolean isBlocking() {
      return operation.isBlocking();
    }
  }

  private record Endpoint(ExposableWebEndpoint endpoint, List<WebOperation> operations)
      implements ExposableWebEndpoint {
    @Override
    public Collection<WebOperation> getOperations() {
      return operations;
    }

    @Override
    public EndpointId getEndpointId() {
      return endpoint.getEndpointId();
    }

    @Override
    public String getRootPath() {
      return endpoint.getRootPath();
    }

    @Override
    public Access getDefaultAccess() {
      return endpoint.getDefaultAccess();
    }

    @Override
    @SuppressWarnings("removal") // Spring Boot 3.5 still declares it.
    public boolean isEnableByDefault() {
      return getDefaultAccess() != Access.NONE;
    }
  }
}
