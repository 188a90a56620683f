package dev.pool.spring.test;

import dev.pool.spring.PoolAutoConfiguration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Import;

/**
 * On a test or a configuration class, adds a {@link TestPools} bean and stops the time of the
 * configured schedulers. A slice test gets the pools too.
 *
 * <p>After each test the pools are put back as they were at start-up: tasks have ended, failures
 * are forgotten, and the time, the timers and the settings start over.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ImportAutoConfiguration(PoolAutoConfiguration.class)
@Import(TestPoolsConfiguration.class)
public @interface AutoConfigureTestPools {}
