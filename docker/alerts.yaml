# Suggested alerts. Name this file under rule_files in Prometheus's configuration.
groups:
  - name: trigon
    rules:
      - alert: TrigonStoreDown
        expr: trigon_store_up == 0
        for: 1m
        annotations:
          summary: The store does not answer. Queries go on from the versions in memory, and writes fail.
      - alert: TrigonReplicaBehind
        expr: trigon_store_lag_seconds > 300
        annotations:
          summary: The replica may have missed the writes of the last five minutes.
      - alert: TrigonObjectNotCurrent
        expr: trigon_object_not_current == 1
        for: 5m
        annotations:
          summary: "The {{ $labels.kind }} {{ $labels.name }} is {{ $labels.state }}. The log has the cause."
      - alert: TrigonUpkeepFailing
        expr: increase(trigon_upkeep_failures_total[30m]) > 3
        annotations:
          summary: Compactions or checkpoints keep failing, so queries and starts grow slower.
      - alert: TrigonServerErrors
        expr: >-
          sum by (instance) (rate(trigon_requests_total{status=~"5.."}[5m]))
          > 0.01 * sum by (instance) (rate(trigon_requests_total[5m]))
        for: 5m
        annotations:
          summary: Over 1% of replies are 5xx.
      - alert: TrigonQueueStanding
        expr: min_over_time(trigon_queue_depth[5m]) > 0
        for: 5m
        annotations:
          summary: Jobs are always waiting. Add threads or replicas.
      - alert: TrigonMemoryNearLimit
        expr: trigon_memory_bytes > 0.9 * trigon_memory_limit_bytes
        for: 5m
        annotations:
          summary: Under a tenth of --max-memory is free.
