resources: [../base]
namePrefix: staging-
patches:
  - patch: |
      apiVersion: extensions/v1beta1
      kind: Ingress
      metadata:
        name: shop
      spec:
        backend:
          servicePort: debug # by name, where the base has a number
