# Runs docker-compose.yml where no image can be pulled and containers reach no model hub.
x-built: &built
  pull_policy: never

x-stand-in: &stand-in
  image: localhost/veridic-test-stores
  pull_policy: never

x-opensearch: &opensearch
  <<: *built
  environment:
    VERIDIC_INDEX: opensearch+http://elasticsearch:9200/veridic

services:
  gateway: *built
  linker: *built
  retrieval: *opensearch
  index: *opensearch

  # It has only the downloaded backbones, so it exports them as a first start does.
  ranker:
    <<: *built
    environment: {HF_HUB_CACHE: /host/hub, HF_HUB_OFFLINE: "1", VERIDIC_THREADS: }
    volumes: ["${HOST_HUB}:/host/hub:ro"]

  # Its export takes minutes, so it is given the host's.
  verifier:
    <<: *built
    environment: {HF_HUB_CACHE: /host/hub, HF_HUB_OFFLINE: "1", VERIDIC_CACHE_DIR: /host/veridic, VERIDIC_THREADS: }
    volumes: ["${HOST_HUB}:/host/hub:ro", "${HOST_CACHE}:/host/veridic:ro"]

  elasticsearch:
    <<: *stand-in
    environment:
      OPENSEARCH_JAVA_HOME: /opt/opensearch/lib/jvm
      OPENSEARCH_JAVA_OPTS: -Xms512m -Xmx512m -XX:TieredStopAtLevel=1
      OPENSEARCH_PATH_CONF: /tmp/config
    volumes: ["${HOST_OPENSEARCH}:/opt/opensearch:ro"]
    healthcheck: {start_period: 15m}  # A shared test machine can be very slow.
    command:
      - sh
      - -ec
      - |
        cp -RT /opt/opensearch/libexec/opensearch/config /tmp/config
        sed -i 's#\([=:]\)logs/#\1/tmp/#g' /tmp/config/jvm.options
        exec /opt/opensearch/libexec/opensearch/bin/opensearch -Ediscovery.type=single-node \
          -Enetwork.host=0.0.0.0 -Epath.data=/usr/share/elasticsearch/data -Epath.logs=/tmp \
          -Ecluster.routing.allocation.disk.threshold_enabled=false

  redis: *stand-in

  prometheus:
    <<: *stand-in
    user: nobody
    command: [prometheus, --config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus]

  # Toy models, which the test writes to REL_DATA.
  flair-linker:
    <<: *built
    environment: {VERIDIC_FLAIR_MODEL: /rel/tagger.pt}
    volumes: ["${REL_DATA}:/rel:ro"]

  rel:
    <<: *built
    command: [/rel, wiki, --ed-model, /rel/ed, --ner-model, /rel/tagger.pt]
