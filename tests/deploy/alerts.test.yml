# For `promtool test rules`.
rule_files: [../../monitoring/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy fleet is quiet, though probes fail and a few requests do
    interval: 1m
    input_series:
      - {series: 'up{job="gateway"}', values: 1+0x20}
      - {series: 'veridic_ready{job="verifier"}', values: 0+0x4 1+0x15}
      - {series: 'veridic_requests_total{job="gateway", route="/verify", status="200"}', values: 0+100x20}
      - {series: 'veridic_requests_total{job="gateway", route="/verify", status="503"}', values: 0+1x20}
      - {series: 'veridic_requests_total{job="gateway", route="/ready", status="503"}', values: 0+100x20}
      - {series: 'veridic_request_seconds_bucket{job="gateway", route="/verify", le="1"}', values: 0+100x20}
      - {series: 'veridic_request_seconds_bucket{job="gateway", route="/verify", le="+Inf"}', values: 0+101x20}
      - {series: veridic_lead_cache_failures_total, values: 3+0x20}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="ranker"}', values: 0+0x20}
      - {series: 'veridic_ready{job="gateway"}', values: 0+0x20}
      - {series: 'veridic_requests_total{job="gateway", route="/verify", status="200"}', values: 0+80x20}
      - {series: 'veridic_requests_total{job="gateway", route="/verify/batch", status="504"}', values: 0+10x20}
      - {series: 'veridic_requests_total{job="gateway", route="/check", status="429"}', values: 0+10x20}
      - {series: 'veridic_request_seconds_bucket{job="gateway", route="/verify", le="2.5"}', values: 0+50x20}
      - {series: 'veridic_request_seconds_bucket{job="gateway", route="/verify", le="10"}', values: 0+80x20}
      - {series: 'veridic_request_seconds_bucket{job="gateway", route="/verify", le="+Inf"}', values: 0+80x20}
      - {series: veridic_lead_cache_failures_total, values: 0+5x20}
    promql_expr_test:
      - expr: sum by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="VeridicServiceDown"}', value: 1}
          - {labels: '{alertname="VeridicNotReady"}', value: 1}
          - {labels: '{alertname="VeridicErrors"}', value: 1}
          - {labels: '{alertname="VeridicOverloaded"}', value: 1}
          - {labels: '{alertname="VeridicSlow"}', value: 1}
          - {labels: '{alertname="VeridicRedisFailing"}', value: 1}
