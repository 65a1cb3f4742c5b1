global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# The alerts and the dashboard expect the job label to be the service's name.
scrape_configs:
  - {job_name: gateway, static_configs: [{targets: ["gateway:8000"]}]}
  - {job_name: retrieval, static_configs: [{targets: ["retrieval:8000"]}]}
  - {job_name: ranker, static_configs: [{targets: ["ranker:8000"]}]}
  - {job_name: linker, static_configs: [{targets: ["linker:8000"]}]}
  - {job_name: verifier, static_configs: [{targets: ["verifier:8000"]}]}
