product: gateway-api
release: "1.2"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v1.2.0/config/crd

removed:
  # Only the experimental channel served it.
  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [GRPCRoute]
    deprecated: "1.1"
    to: gateway.networking.k8s.io/v1
    rewrite:
      - review: spec.rules[].sessionPersistence
        why: Only the experimental channel's v1 has this, and from 1.6 without idleTimeout.
    example: |
      apiVersion: gateway.networking.k8s.io/v1alpha2
      kind: GRPCRoute
      metadata:
        name: orders
      spec:
        parentRefs:
          - name: edge
        rules:
          - backendRefs:
              - name: orders
                port: 9000
