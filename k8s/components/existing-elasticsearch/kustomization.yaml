# Uses your Elasticsearch or OpenSearch cluster. The Secret `veridic-search` holds VERIDIC_INDEX and any
# VERIDIC_SEARCH_* settings. The optional Secret `veridic-search-ca` is mounted at /etc/veridic/search-ca.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [network-policy.yaml]

patches:
  - target: {name: elasticsearch}
    patch: |-
      $patch: delete
      apiVersion: v1
      kind: Service
      metadata: {name: elasticsearch}
  - {path: credentials.yaml, target: {kind: Deployment, name: retrieval}}
  - {path: credentials.yaml, target: {kind: Job, name: index}}
