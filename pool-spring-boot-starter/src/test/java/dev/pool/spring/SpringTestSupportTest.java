package dev.pool.spring;

import static dev.pool.spring.Apps.threadName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;

import dev.pool.spring.Apps.Orders;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** The starter inside the tests that users write. */
@Timeout(120)
class SpringTestSupportTest {
  @Configuration(proxyBeanMethods = false)
  @Import(Orders.class)
  static class Application {}

  @Nested
  @DirtiesContext
  @SpringBootTest(
      classes = Application.class,
      properties = "pool.executors.orders.core-size=1",
      webEnvironment = SpringBootTest.WebEnvironment.NONE)
  @ImportAutoConfiguration(PoolAutoConfiguration.class)
  class MockedPool {
    @MockitoBean(name = "orders")
    PoolExecutor pool;

    @Test
    void getsTheAsyncCalls(@Autowired Orders service) throws Exception {
      service.run(() -> "never run");
      verify(pool).execute(any());
    }
  }

  @Nested
  @DirtiesContext
  @JsonTest(properties = {"pool.executors.orders.uncaught-exception-handler=outsideTheSlice"})
  @ContextConfiguration(classes = Application.class)
  class Slice {
    @Test
    void hasNoPools(@Autowired Orders service) throws Exception {
      assertThat(service.future(Apps::threadName).get()).isEqualTo(threadName());
    }
  }

  @Nested
  @DirtiesContext
  @JsonTest(properties = "pool.executors.orders.core-size=1")
  @ContextConfiguration(classes = Application.class)
  @ImportAutoConfiguration(PoolAutoConfiguration.class)
  class SliceThatImportsTheStarter {
    @Test
    void hasThePools(@Autowired Orders service) throws Exception {
      assertThat(service.future(Apps::threadName).get()).isEqualTo("orders-1");
    }
  }
}
