package dev.pool.spring.test;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

/** Not a {@code Configuration}, so that no component scan can bring it into production. */
final class TestPoolsConfiguration {
  @Bean
  TestSupervisor poolTestSupervisor() {
    return new TestSupervisor();
  }

  @Bean
  TestPools testPools(ApplicationContext context, TestSupervisor poolTestSupervisor) {
    return new TestPools(context, poolTestSupervisor);
  }

  @Bean
  FreshStart poolFreshStart(ApplicationContext context, TestSupervisor poolTestSupervisor) {
    return new FreshStart(context, poolTestSupervisor);
  }

  @Bean
  InitialDelays poolInitialDelays(BeanFactory beans, TestSupervisor poolTestSupervisor) {
    return new InitialDelays(beans, poolTestSupervisor.clock());
  }
}
