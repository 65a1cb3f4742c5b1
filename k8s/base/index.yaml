# Seeds the starter corpus, unless something was ever indexed. To load a corpus, patch `args`.
apiVersion: batch/v1
kind: Job
metadata:
  name: index
spec:
  backoffLimit: 10  # It fails until the search server is up.
  ttlSecondsAfterFinished: 300  # A Job cannot be changed, so it goes away before the next `apply`.
  template:
    metadata:
      labels: {app.kubernetes.io/name: index}
    spec:
      restartPolicy: OnFailure  # The same pod keeps its volume, so a download resumes.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: veridic
          image: veridic-retrieval
          args: [index, --seed]
          envFrom:
            - configMapRef: {name: veridic}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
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
