# Prometheus alerting rules. They expect the admin port to be scraped as the job `memsieve`.
groups:
  - name: memsieve
    rules:
      - alert: MemsieveDown
        expr: up{job="memsieve"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer, so its agents have no memory."

      - alert: MemsieveCannotLog
        expr: increase(memsieve_audit_failures_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: The log cannot be written, so requests are refused. Check the disk and database.

      - alert: MemsieveStoreTampered
        expr: increase(memsieve_store_tampering_total[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: Memories were changed around the firewall. Run `memsieve store check`.

      - alert: MemsieveRefusingTraffic
        expr: >-
          sum by (code) (rate(memsieve_refusals_total{code=~"backend_.*|detector_failed|internal_error|overloaded|quarantine_full|screening_timeout"}[5m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Requests keep failing with {{ $labels.code }}."

      - alert: MemsieveStoppingMuch
        expr: >-
          sum(rate(memsieve_decisions_total{action=~"block|quarantine"}[15m]))
          / sum(rate(memsieve_decisions_total[15m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of operations are stopped, by an attack or by a rule that needs tuning.

      - alert: MemsievePolicyStale
        expr: memsieve_policy_stale == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A bad file keeps the old policy running. /readyz names the line.

      - alert: MemsieveRedisLost
        expr: memsieve_redis_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Redis is unreachable, so each replica applies rate limits on its own.
