# For `promtool test rules`. Each scenario has pools that must fire and pools that must not.
rule_files:
  - ../../../../docs/prometheus-alerts.yml

tests:
  - name: saturated
    interval: 1m
    input_series:
      - { series: 'executor_active_threads{name="full"}', values: 4x10 }
      - { series: 'executor_pool_limit_threads{name="full"}', values: 4x10 }
      - { series: 'executor_queued_tasks{name="full"}', values: 80x10 }
      - { series: 'executor_queue_remaining_tasks{name="full"}', values: 20x10 }
      - { series: 'executor_active_threads{name="hand-off"}', values: 4x10 }
      - { series: 'executor_pool_limit_threads{name="hand-off"}', values: 4x10 }
      - { series: 'executor_queued_tasks{name="hand-off"}', values: 0x10 }
      - { series: 'executor_queue_remaining_tasks{name="hand-off"}', values: 0x10 }
      - { series: 'executor_active_threads{name="can-grow"}', values: 2x10 }
      - { series: 'executor_pool_limit_threads{name="can-grow"}', values: 4x10 }
      - { series: 'executor_queued_tasks{name="can-grow"}', values: 90x10 }
      - { series: 'executor_queue_remaining_tasks{name="can-grow"}', values: 10x10 }
      - { series: 'executor_active_threads{name="has-room"}', values: 4x10 }
      - { series: 'executor_pool_limit_threads{name="has-room"}', values: 4x10 }
      - { series: 'executor_queued_tasks{name="has-room"}', values: 79x10 }
      - { series: 'executor_queue_remaining_tasks{name="has-room"}', values: 21x10 }
    promql_expr_test:
      - expr: &firing count by (alertname, name) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="PoolSaturated", name="full"}', value: 1 }
          - { labels: '{alertname="PoolSaturated", name="hand-off"}', value: 1 }

  - name: rejecting
    interval: 1m
    input_series:
      - { series: 'executor_rejected_tasks_total{name="steadily"}', values: 0+10x10 }
      - { series: 'executor_rejected_tasks_total{name="one-burst"}', values: 0 0 0 50x7 }
    promql_expr_test:
      - expr: count by (alertname, name) (count_over_time(ALERTS{alertstate="firing"}[10m]))
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="PoolRejecting", name="steadily"}', value: 1 }

  - name: stalled
    interval: 1m
    input_series:
      - { series: 'executor_stalled{name="stuck"}', values: 0 1 1 }
      - { series: 'executor_stalled{name="recovered"}', values: 1 1 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="PoolStalled", name="stuck"}', value: 1 }

  - name: failing
    interval: 1m
    input_series:
      - { series: 'executor_completed_tasks_total{name="often"}', values: 0+100x10 }
      - { series: 'executor_failed_tasks_total{name="often"}', values: 0+10x10 }
      - { series: 'executor_completed_tasks_total{name="seldom"}', values: 0+100x10 }
      - { series: 'executor_failed_tasks_total{name="seldom"}', values: 0+1x10 }
      - { series: 'executor_completed_tasks_total{name="idle"}', values: 0x10 }
      - { series: 'executor_failed_tasks_total{name="idle"}', values: 0x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="PoolFailing", name="often"}', value: 1 }
