# What the five services' Deployments have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  progressDeadlineSeconds: 1800  # A new ranker or verifier first downloads and exports its models.
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {veridic/role: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {veridic/role: service}
          matchLabelKeys: [app.kubernetes.io/name]
      containers:
        - name: veridic
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - configMapRef: {name: veridic}
            - secretRef: {name: veridic-keys, optional: true}
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /cache}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
