apiVersion: 1
providers:
  - {name: veridic, type: file, options: {path: /etc/grafana/provisioning/dashboards}}
