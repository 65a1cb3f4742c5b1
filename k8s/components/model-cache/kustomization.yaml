# One volume of models for every ranker and verifier, so that a new pod neither downloads nor exports.
# Needs a ReadWriteMany storage class with working file locks.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [volume.yaml]

patches:
  - target: {kind: Deployment, name: ranker|verifier}
    patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: models}
      spec:
        template:
          spec:
            volumes:
              - {name: cache, emptyDir: null, persistentVolumeClaim: {claimName: models}}
