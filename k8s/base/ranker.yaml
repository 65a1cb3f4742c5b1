apiVersion: apps/v1
kind: Deployment
metadata:
  name: ranker
  labels: {veridic/role: service}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: ranker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: ranker}
    spec:
      terminationGracePeriodSeconds: 45
      containers:
        - name: veridic
          image: veridic-ranker
          args: [serve, ranker]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "1", memory: 2Gi}  # The CPU limit sets the number of threads.
---
apiVersion: v1
kind: Service
metadata:
  name: ranker
spec:
  selector: {app.kubernetes.io/name: ranker}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ranker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ranker}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ranker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: ranker}
