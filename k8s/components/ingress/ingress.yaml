apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
  namespace: veridic
  annotations:  # nginx's own limits are below Veridic's.
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "300"
spec:
  tls:
    - {hosts: [veridic.example.com], secretName: veridic-tls}
  rules:
    - host: veridic.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: gateway, port: {name: http}}
