# One NVIDIA GPU each for the ranker and the verifier. Needs NVIDIA's device plugin.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {kind: Deployment, name: ranker|verifier}
    patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: models}
      spec:
        strategy:  # A cluster seldom has a spare GPU for an extra pod.
          rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
        template:
          spec:
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: veridic
                env:
                  - {name: VERIDIC_DEVICE, value: cuda}
                resources:
                  requests: {cpu: "1", memory: 3Gi}
                  limits: {memory: 6Gi, nvidia.com/gpu: 1}
  - target: {kind: HorizontalPodAutoscaler, name: ranker|verifier}
    patch: |-
      - {op: replace, path: /spec/minReplicas, value: 1}
      - {op: replace, path: /spec/maxReplicas, value: 4}
