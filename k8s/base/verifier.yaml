apiVersion: apps/v1
kind: Deployment
metadata:
  name: verifier
  labels: {veridic/role: service}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: verifier}
  template:
    metadata:
      labels: {app.kubernetes.io/name: verifier}
    spec:
      terminationGracePeriodSeconds: 45
      containers:
        - name: veridic
          image: veridic-verifier
          args: [serve, verifier]
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 5Gi}  # The CPU limit sets the number of threads.
---
apiVersion: v1
kind: Service
metadata:
  name: verifier
spec:
  selector: {app.kubernetes.io/name: verifier}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: verifier
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: verifier}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: verifier
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: verifier}
