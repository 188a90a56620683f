package dev.pool.spring.internal.async;

import org.springframework.scheduling.annotation.EnableAsync;

/** Registered only if the user has no such annotation, whose attributes this would override. */
@EnableAsync(proxyTargetClass = true)
public final class EnablingAsync {}
