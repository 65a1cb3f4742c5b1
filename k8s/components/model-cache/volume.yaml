apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: models
  namespace: veridic
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 10Gi}
