apiVersion: apps/v1
kind: Deployment
metadata:
  name: linker
  labels: {veridic/role: service}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: linker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: linker}
    spec:
      terminationGracePeriodSeconds: 45
      containers:
        - name: veridic
          image: veridic-linker
          args: [serve, linker]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: linker
spec:
  selector: {app.kubernetes.io/name: linker}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: linker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: linker}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: linker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: linker}
