# The pools are tiny on purpose, so that a burst from the front page fills them.
pool:
  shutdown-timeout: 20s
  defaults:
    keep-alive: 5s
    stall-after: 5s
    uncaught-exception-handler: alarm
  executors:
    # A customer is better told "try again" than kept waiting.
    orders:
      core-size: 2
      max-size: 4
      queue-capacity: 8
      rejection-policy: abort
    # No confirmation may be lost, so a full pool slows its callers down.
    mail:
      core-size: 2
      queue-capacity: 8
      rejection-policy: block
      block-timeout: 10s
    # Whoever asked first has most likely given up.
    reports:
      core-size: 1
      queue-capacity: 4
      rejection-policy: discard-oldest
    # Best effort: a lost event must never hold up an order.
    analytics:
      core-size: 1
      max-size: 3
      queue-capacity: 6
      growth: threads-first
      rejection-policy: discard
    # Customers' lines are written side by side, but each customer's in order.
    ledger:
      core-size: 2
      queue-capacity: 8
      rejection-policy: block
      block-timeout: 10s
    # Nobody knows how many calls the carrier takes today, so the pool finds out.
    shipping:
      growth: adaptive
      queue-capacity: 300

server:
  # Loopback only: anyone who can reach this port can tune the pools.
  address: 127.0.0.1

spring:
  application:
    name: shop

management:
  endpoints:
    web:
      exposure:
        include: pools, metrics, prometheus
  endpoint:
    pools:
      access: unrestricted
  metrics:
    distribution:
      percentiles-histogram:
        executor: true
