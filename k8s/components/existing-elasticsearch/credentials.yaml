- op: add
  path: /spec/template/spec/containers/0/envFrom/-
  value:
    secretRef: {name: veridic-search}
- op: add
  path: /spec/template/spec/containers/0/volumeMounts/-
  value: {name: search-ca, mountPath: /etc/veridic/search-ca, readOnly: true}
- op: add
  path: /spec/template/spec/volumes/-
  value:
    name: search-ca
    secret: {secretName: veridic-search-ca, optional: true}
