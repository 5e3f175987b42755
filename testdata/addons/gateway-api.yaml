# args: --target 1.37 --target gateway-api=1.6 --deprecated --unsafe-fixes
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: Gateway
metadata:
  name: edge
spec:
  gatewayClassName: public # set up by the platform team
  listeners:
    - {name: http, protocol: HTTP, port: 80}
---
apiVersion: gateway.networking.k8s.io/v1beta1
kind: HTTPRoute
metadata:
  name: shop
spec:
  parentRefs: [{name: edge}]
  rules:
    - backendRefs: [{name: shop, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: GRPCRoute
metadata:
  name: orders
spec:
  parentRefs: [{name: edge}]
  rules:
    - backendRefs: [{name: orders, port: 9000}]
      sessionPersistence: {sessionName: order}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TLSRoute
metadata:
  name: till
spec:
  parentRefs: [{name: edge}]
  hostnames: [till.example.com]
  rules:
    - backendRefs: [{name: till, port: 443}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TCPRoute
metadata:
  name: database
spec:
  parentRefs: [{name: edge}]
  rules:
    - backendRefs: [{name: database, port: 5432}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: ReferencePolicy
metadata:
  name: from-edge
spec:
  from:
    - {group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: edge}
  to:
    - {group: "", kind: Service}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: BackendTLSPolicy
metadata:
  name: shop
spec:
  targetRef:
    group: ""
    kind: Service
    name: shop # serves HTTPS itself
  tls:
    hostname: shop.example.com
    caCertRefs:
      - {group: "", kind: ConfigMap, name: internal-ca}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: BackendTLSPolicy
metadata:
  name: payments
spec:
  targetRef: {group: "", kind: Service, name: payments}
  tls: {hostname: payments.example.com, wellKnownCACerts: System}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: BackendLBPolicy
metadata:
  name: shop
spec:
  targetRefs:
    - {group: "", kind: Service, name: shop}
  sessionPersistence:
    sessionName: basket
