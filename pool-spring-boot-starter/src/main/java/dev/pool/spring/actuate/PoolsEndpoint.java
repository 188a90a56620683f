package dev.pool.spring.actuate;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_BAD_REQUEST;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_OK;

import dev.pool.InvalidSettingsException;
import dev.pool.PoolSettings;
import dev.pool.ThreadPool;
import dev.pool.spring.PoolRegistry;
import dev.pool.spring.internal.RecentTimes;
import dev.pool.spring.internal.settings.PoolConfigurationException;
import dev.pool.spring.internal.settings.SettingsView;
import dev.pool.spring.internal.settings.Tuning;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/**
 * Shows the pools' settings, counts and running tasks. It tunes them only with {@code
 * management.endpoint.pools.access=unrestricted}.
 */
@WebEndpoint(id = PoolsEndpoint.ID, defaultAccess = Access.READ_ONLY)
public class PoolsEndpoint {
  static final String ID = "pools";

  /** The name of the operations' selector parameter. */
  static final String POOL_NAME = "poolName";

  private static final Log LOG = LogFactory.getLog(PoolsEndpoint.class);

  private final PoolRegistry registry;
  private final ListableBeanFactory beans;
  private final RecentTimes times;

  PoolsEndpoint(PoolRegistry registry, ListableBeanFactory beans, RecentTimes times) {
    this.registry = registry;
    this.beans = beans;
    this.times = times;
  }

  /** Returns every pool's settings and counts. It takes no stacks, so it is cheap to poll. */
  @ReadOperation
  public Map<String, Object> pools() {
    Map<String, Object> pools = new LinkedHashMap<>();
    registry.pools().forEach((name, pool) -> pools.put(name, PoolReport.summary(pool, times)));
    return OperationResponseBody.of(Map.<String, Object>of("pools", pools));
  }

  /** Returns one pool's settings, counts and running tasks. */
  @ReadOperation
  public WebEndpointResponse<Map<String, Object>> pool(@Selector String poolName) {
    ThreadPool pool = registry.pools().get(poolName);
    return pool == null ? notFound() : answer(STATUS_OK, PoolReport.detail(pool, times));
  }

  /** Changes all the given settings or none. */
  @WriteOperation
  public synchronized WebEndpointResponse<Map<String, Object>> tune(
      @Selector String poolName, Map<String, Object> settings) {
    ThreadPool pool = registry.pools().get(poolName);
    if (pool == null) {
      return notFound();
    }
    if (settings.isEmpty()) {
      return refusal(STATUS_BAD_REQUEST, "Give at least one setting, such as {\"coreSize\": 8}.");
    }
    PoolSettings before = pool.settings();
    try {
      Tuning.apply(pool, settings, beans);
    } catch (PoolConfigurationException | InvalidSettingsException invalid) {
      return refusal(STATUS_BAD_REQUEST, String.valueOf(invalid.getMessage()));
    }
    PoolSettings after = pool.settings();
    LOG.info(SettingsView.tuned(pool.name(), "through the endpoint", before, after));
    Map<String, Object> body = new LinkedHashMap<>();
    body.put("name", pool.name());
    body.put("changed", SettingsView.changes(before, after));
    body.put("settings", SettingsView.of(after));
    return answer(STATUS_OK, body);
  }

  private WebEndpointResponse<Map<String, Object>> notFound() {
    return refusal(
        STATUS_NOT_FOUND,
        "There is no such pool. The pools are " + registry.pools().keySet() + ".");
  }

  private static WebEndpointResponse<Map<String, Object>> refusal(int status, String message) {
    return answer(status, Map.of("message", message));
  }

  private static WebEndpointResponse<Map<String, Object>> answer(
      int status, Map<String, Object> body) {
    return new WebEndpointResponse<>(OperationResponseBody.of(body), status);
  }
}
