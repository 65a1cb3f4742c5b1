# Publishes the gateway over TLS. Patch in your host name, and label your ingress controller's
# namespace veridic/client=true.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [ingress.yaml]

patches:
  # A published gateway does not start without a key.
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: gateway, namespace: veridic}
      spec:
        template:
          spec:
            containers:
              - name: veridic
                env:
                  - name: VERIDIC_API_KEY
                    valueFrom:
                      secretKeyRef: {name: veridic-keys, key: VERIDIC_API_KEY}
