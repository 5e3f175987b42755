# args: --target 1.37 --target gateway-api=1.6 --deprecated --unsafe-fixes
apiVersion: networking.x-k8s.io/v1alpha1
kind: HTTPRoute
metadata:
  name: shop
spec:
  rules:
    - forwardTo: [{serviceName: shop, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: BackendTLSPolicy
metadata:
  name: other-namespace
spec:
  targetRef: {group: "", kind: Service, name: shop, namespace: shop}
  tls: {hostname: shop.example.com, wellKnownCACerts: System}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: BackendLBPolicy
metadata:
  name: idle-timeout
spec:
  targetRefs:
    - {group: "", kind: Service, name: shop}
  sessionPersistence: {sessionName: basket, idleTimeout: 10m}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XListenerSet
metadata:
  name: shop
spec:
  parentRef: {name: edge}
  listeners:
    - {name: http, protocol: HTTP, port: 8080}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TCPRoute
metadata:
  name: two-rules
spec:
  rules:
    - backendRefs: [{name: primary, port: 5432}]
    - backendRefs: [{name: replica, port: 5432}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TLSRoute
metadata:
  name: two-rules
spec:
  hostnames: [till.example.com]
  rules:
    - backendRefs: [{name: blue, port: 443}]
    - backendRefs: [{name: green, port: 443}]
