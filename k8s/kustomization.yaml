# kubectl apply -k k8s
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [base]

# Any of components/gpu, components/ingress, components/existing-elasticsearch and components/model-cache.
components: []
