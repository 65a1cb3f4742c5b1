# Stands in for the Elasticsearch, Redis and Prometheus images. OpenSearch is mounted from the host.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends curl prometheus redis-server wget \
    && install --directory --owner 1000 /usr/share/elasticsearch/data \
    && install --directory --owner nobody /prometheus
