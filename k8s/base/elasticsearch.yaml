# One node without authentication, reachable only from retrieval and the indexing Job.
# For a cluster that survives losing a node, use the existing-elasticsearch component.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: elasticsearch
spec:
  serviceName: elasticsearch
  selector:
    matchLabels: {app.kubernetes.io/name: elasticsearch}
  template:
    metadata:
      labels: {app.kubernetes.io/name: elasticsearch}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: elasticsearch
          image: elasticsearch:9.1.5
          env:
            - {name: discovery.type, value: single-node}
            - {name: ingest.geoip.downloader.enabled, value: "false"}
            # Memory-mapping needs a sysctl that the restricted profile forbids.
            - {name: node.store.allow_mmap, value: "false"}
            - {name: xpack.ml.enabled, value: "false"}
            - {name: xpack.security.enabled, value: "false"}
          ports:
            - {name: http, containerPort: 9200}
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
          startupProbe:
            tcpSocket: {port: http}
            failureThreshold: 60
          livenessProbe:
            tcpSocket: {port: http}
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: "/_cluster/health?local=true", port: http}
            timeoutSeconds: 5
          securityContext:  # It writes a keystore and logs beside its code, so the disk stays writable.
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: index, mountPath: /usr/share/elasticsearch/data}
  volumeClaimTemplates:
    - metadata: {name: index}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: elasticsearch
spec:
  selector: {app.kubernetes.io/name: elasticsearch}
  ports:
    - {name: http, port: 9200, targetPort: http}
