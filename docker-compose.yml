# `docker compose up`, then POST to http://127.0.0.1:8000/verify. See docs/deployment.md.
name: veridic

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  VERIDIC_HOST: 0.0.0.0
  VERIDIC_PORT: "8000"
  # These two may come from the shell. Any other setting goes in .env.
  VERIDIC_API_KEY:
  VERIDIC_PRESET:

x-index: &index
  VERIDIC_INDEX: elasticsearch+http://elasticsearch:9200/veridic

x-linker: &linker
  VERIDIC_RETRIEVAL_URL: http://retrieval:8000
  VERIDIC_REDIS_URL: redis://redis:6379

x-build: &build
  context: .
  target: service

x-models-build: &models-build
  <<: *build
  args: {GROUP: models, TORCH_INDEX_URL: "${TORCH_INDEX_URL:-}"}

x-flair-build: &flair-build
  <<: *build
  args: {GROUP: flair, TORCH_INDEX_URL: "${TORCH_INDEX_URL:-}"}

x-service: &service
  <<: *confined
  pull_policy: build
  init: true
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  env_file: [{path: .env, required: false}]
  environment: *settings
  stop_grace_period: 45s
  healthcheck:
    test: python3 -Sc "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/ready')"
    interval: 10s
    timeout: 10s
    start_period: 30m  # The first start downloads and exports the models.

services:
  gateway:
    <<: *service
    image: veridic-gateway:0.1.0
    build: {<<: *build, args: {GROUP: gateway}}
    command: [serve, gateway]
    environment:
      <<: *settings
      VERIDIC_RETRIEVAL_URL: http://retrieval:8000
      VERIDIC_RANKER_URL: http://ranker:8000
      VERIDIC_LINKER_URL: http://${LINKER:-linker}:8000
      VERIDIC_VERIFIER_URL: http://verifier:8000
    ports: ["127.0.0.1:${GATEWAY_PORT:-8000}:8000"]
    stop_grace_period: 150s  # Long enough to finish the largest batch.
    depends_on:
      retrieval: {condition: service_healthy}
      ranker: {condition: service_healthy}
      linker: {condition: service_healthy}
      verifier: {condition: service_healthy}

  retrieval:
    <<: *service
    image: veridic-retrieval:0.1.0
    build: {<<: *build, args: {GROUP: retrieval}}
    command: [serve, retrieval]
    environment: {<<: [*settings, *index]}
    depends_on:
      index: {condition: service_completed_successfully}

  ranker:
    <<: *service
    image: veridic-ranker:0.1.0
    build: *models-build
    command: [serve, ranker]
    volumes: ["models:/cache"]

  linker:
    <<: *service
    image: veridic-linker:0.1.0
    build: {<<: *build, args: {GROUP: linker}}
    command: [serve, linker]
    environment: {<<: [*settings, *linker]}
    depends_on:
      redis: {condition: service_started}

  verifier:
    <<: *service
    image: veridic-verifier:0.1.0
    build: *models-build
    command: [serve, verifier]
    volumes: ["models:/cache"]

  # On `up`, seeds the starter corpus if nothing was ever indexed. With `run`, loads a corpus.
  index:
    <<: *service
    image: veridic-index:0.1.0
    build: {<<: *build, args: {GROUP: retrieval}}
    entrypoint: [veridic, index]
    command: [--seed]
    environment: *index
    volumes: ["downloads:/cache"]
    restart: "no"
    healthcheck: {disable: true}
    depends_on:
      elasticsearch: {condition: service_healthy}

  elasticsearch:
    <<: *confined
    image: elasticsearch:9.1.5
    user: "1000:0"
    environment:
      ES_JAVA_OPTS: -Xms1g -Xmx1g
      discovery.type: single-node
      # A workstation's disk is often over 90% full, where Elasticsearch would refuse a new index.
      cluster.routing.allocation.disk.threshold_enabled: "false"
      ingest.geoip.downloader.enabled: "false"
      xpack.ml.enabled: "false"
      xpack.security.enabled: "false"
    volumes: ["index:/usr/share/elasticsearch/data"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=3s"]
      interval: 10s
      timeout: 5s
      start_period: 5m

  redis:
    <<: *confined
    image: redis:7.2.10-bookworm
    user: redis
    read_only: true
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru, --protected-mode, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 10s
      timeout: 5s

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    read_only: true
    volumes: ["./monitoring/prometheus:/etc/prometheus:ro", "metrics:/prometheus"]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:9090/-/ready"]
      interval: 10s

  # Read-only and without accounts, so there is no default password.
  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:12.1.1
    environment:
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/veridic.json
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
    volumes: ["./monitoring/grafana:/etc/grafana/provisioning:ro"]
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:3000/api/health"]
      interval: 10s
    depends_on: [prometheus]

  # The gateway calls this linker in place of the built-in one when LINKER=flair-linker.
  flair-linker:
    <<: *service
    profiles: [flair-rel]
    image: veridic-flair-linker:0.1.0
    build: *flair-build
    command: [serve, linker]
    environment:
      <<: [*settings, *linker]
      FLAIR_CACHE_ROOT: /cache/flair
      VERIDIC_RECOGNISER: flair
      VERIDIC_REL_URL: http://rel:5555
    volumes: ["models:/cache"]
    depends_on:
      redis: {condition: service_started}
      rel: {condition: service_healthy}

  rel:
    <<: *confined
    profiles: [flair-rel]
    image: veridic-rel:0.1.0
    pull_policy: build
    build: *flair-build
    init: true
    entrypoint: [python3, -m, REL.server, --bind, 0.0.0.0, --port, "5555"]
    command: [/rel, wiki_2019, --ed-model, /rel/ed-wiki-2019/model, --ner-model, flair/ner-english-fast]
    environment:
      FLAIR_CACHE_ROOT: /cache/flair
    volumes: ["${REL_DATA:-./rel-data}:/rel:ro", "models:/cache"]
    healthcheck:
      test: python3 -Sc "import socket; socket.create_connection(('127.0.0.1', 5555)).close()"
      interval: 10s
      start_period: 30m

volumes:
  downloads:
  index:
  metrics:
  models:
