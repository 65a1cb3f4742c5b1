apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: existing-elasticsearch
  namespace: veridic
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [retrieval, index]}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}, {port: 9200}, {port: 9243}]
