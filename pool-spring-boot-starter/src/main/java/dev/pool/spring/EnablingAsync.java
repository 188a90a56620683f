package dev.pool.spring;

import org.springframework.scheduling.annotation.EnableAsync;

/** Registered only if the user has no such annotation, whose attributes this would override. */
@EnableAsync(proxyTargetClass = true)
final class EnablingAsync {}
