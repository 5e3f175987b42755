apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: shared}
spec:
  backend: &web
    serviceName: web
    servicePort: 80
  rules:
    - http:
        paths:
          - &root
            path: /
            backend: *web
          - <<: *root
            path: /also
---
# The override cannot reach into the nested service, so the merge is written out.
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: overridden}
spec:
  backend: &web
    serviceName: web
    servicePort: 80
  rules:
    - http:
        paths:
          - backend:
              <<: *web
              servicePort: 81
