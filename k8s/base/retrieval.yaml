apiVersion: apps/v1
kind: Deployment
metadata:
  name: retrieval
  labels: {veridic/role: service}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: retrieval}
  template:
    metadata:
      labels: {app.kubernetes.io/name: retrieval}
    spec:
      terminationGracePeriodSeconds: 45
      containers:
        - name: veridic
          image: veridic-retrieval
          args: [serve, retrieval]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: retrieval
spec:
  selector: {app.kubernetes.io/name: retrieval}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: retrieval
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: retrieval}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retrieval
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: retrieval}
