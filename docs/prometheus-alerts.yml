groups:
  - name: pool
    rules:
      - alert: PoolSaturated
        # Nine in ten threads are busy (an adaptive limit moves), and the queue is at least 80% full, or there is no queue.
        expr: >-
          executor_active_threads >= executor_pool_limit_threads * 0.9
          and executor_queued_tasks >= 4 * executor_queue_remaining_tasks
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.name }} on {{ $labels.instance }} is nearly full
          description: If run time is as usual, raise max-size. If it has risen, look at what the tasks call.

      - alert: PoolRejecting
        expr: rate(executor_rejected_tasks_total[2m]) > 0
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: Pool {{ $labels.name }} on {{ $labels.instance }} rejects {{ $value | humanize }} tasks a second
          description: Tasks meet a full pool. Its rejection-policy refuses them, drops them or runs them on the caller.

      - alert: PoolStalled
        expr: executor_stalled == 1
        labels:
          severity: critical
        annotations:
          summary: Pool {{ $labels.name }} on {{ $labels.instance }} starts no tasks
          description: Its threads are stuck. The log and /actuator/pools/{{ $labels.name }} show where.

      - alert: PoolFailing
        expr: rate(executor_failed_tasks_total[5m]) / rate(executor_completed_tasks_total[5m]) > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: In pool {{ $labels.name }} on {{ $labels.instance }}, {{ $value | humanizePercentage }} of the tasks fail
          description: The exceptions are with the tasks' callers, the pool's handler or the log.
