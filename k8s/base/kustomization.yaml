apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: veridic

resources:
  - namespace.yaml
  - gateway.yaml
  - retrieval.yaml
  - ranker.yaml
  - linker.yaml
  - verifier.yaml
  - elasticsearch.yaml
  - redis.yaml
  - index.yaml
  - network-policies.yaml

patches:
  - path: every-service.yaml
    target: {kind: Deployment, labelSelector: veridic/role=service}

configMapGenerator:
  - name: veridic
    literals:
      - VERIDIC_HOST=0.0.0.0
      - VERIDIC_PORT=8000
      - VERIDIC_DRAIN_SECONDS=5
      - VERIDIC_INDEX=elasticsearch+http://elasticsearch:9200/veridic
      - VERIDIC_REDIS_URL=redis://redis:6379
      - VERIDIC_RETRIEVAL_URL=http://retrieval:8000
      - VERIDIC_RANKER_URL=http://ranker:8000
      - VERIDIC_LINKER_URL=http://linker:8000
      - VERIDIC_VERIFIER_URL=http://verifier:8000

images:
  - {name: veridic-gateway, newTag: 0.1.0}
  - {name: veridic-retrieval, newTag: 0.1.0}
  - {name: veridic-ranker, newTag: 0.1.0}
  - {name: veridic-linker, newTag: 0.1.0}
  - {name: veridic-verifier, newTag: 0.1.0}
