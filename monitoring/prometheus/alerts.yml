groups:
  - name: veridic
    rules:
      # Probes are left out: they would hide failures when traffic is light, and /ready fails by design.
      - record: veridic:gateway_requests:rate5m
        expr: sum by (status) (rate(veridic_requests_total{job="gateway", route=~"/verify.*|/check|/predict"}[5m]))

      - alert: VeridicServiceDown
        expr: up{job=~"gateway|retrieval|ranker|linker|verifier"} == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.job }} does not answer. Read its log."

      - alert: VeridicNotReady
        expr: veridic_ready == 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.job }} is running but not ready. Its /ready says why."

      - alert: VeridicErrors
        expr: sum(veridic:gateway_requests:rate5m{status=~"5.."}) / sum(veridic:gateway_requests:rate5m) > 0.02
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail. The gateway's log names the stage."

      - alert: VeridicOverloaded
        expr: sum(veridic:gateway_requests:rate5m{status="429"}) / sum(veridic:gateway_requests:rate5m) > 0.05
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests are turned away. Add verifiers."

      - alert: VeridicSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(veridic_request_seconds_bucket{job="gateway", route="/verify"}[5m]))) > 2.5
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "One claim in twenty takes over 2.5 seconds. The dashboard shows in which stage."

      - alert: VeridicRedisFailing
        expr: sum(rate(veridic_lead_cache_failures_total[5m])) > 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "The linker cannot reach Redis. Verdicts are the same, but slower."
