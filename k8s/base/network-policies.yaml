# A pod may call any other in the namespace that lets it in, and DNS. The rest is opened below.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to: [{podSelector: {}}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {veridic/client: "true"}
      ports: [{port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: stages
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [retrieval, ranker, linker, verifier]}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: gateway}
      ports: [{port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retrieval
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: retrieval}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: linker}
      ports: [{port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: elasticsearch
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: elasticsearch}
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [retrieval, index]}
      ports: [{port: 9200}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: linker}
      ports: [{port: 6379}]
---
# Prometheus scrapes the services, and they send traces to a collector.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: monitoring
spec:
  podSelector:
    matchLabels: {veridic/role: service}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {veridic/monitoring: "true"}
      ports: [{port: 8000}]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {veridic/monitoring: "true"}
      ports: [{port: 4318}]
---
# The model hub and the FEVER dump, over HTTPS to public addresses.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: downloads
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [ranker, verifier, index]}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{port: 443}]
