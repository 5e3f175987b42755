# args: --target 1.34 --target flux=2.9 --target gateway-api=1.6 --target traefik=3.7 --target external-secrets=2.9 --unsafe-fixes
apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: HelmRepository
metadata: {name: odd-unit}
spec:
  url: https://example.com
  interval: 500us
---
apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: HelmRepository
metadata: {name: substituted}
spec:
  url: https://example.com
  interval: ${INTERVAL}
---
apiVersion: notification.toolkit.fluxcd.io/v1beta1
kind: Alert
metadata: {name: long}
spec:
  providerRef: {name: chat}
  eventSources: [{kind: Bucket, name: a}]
  summary: >-
    words words words words words words words words words words words words words words end
    words words words words words words words words words words words words words words end
    words words words words words words words words words words words words words words end
---
apiVersion: external-secrets.io/v1beta1
kind: ExternalSecret
metadata: {name: odd-key}
spec:
  data:
    - {secretKey: shop/password, remoteRef: {key: shop}}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: Gateway
metadata: {name: alike}
spec:
  gatewayClassName: edge
  listeners:
    - {name: a, port: 80, protocol: HTTP}
    - {name: b, port: 80, protocol: HTTP}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: Gateway
metadata: {name: no-certificate}
spec:
  gatewayClassName: edge
  listeners:
    - {name: a, port: 443, protocol: HTTPS, tls: {}}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: Gateway
metadata: {name: sound}
spec:
  gatewayClassName: edge
  listeners:
    - {name: a, port: 80, protocol: HTTP}
    - {name: b, port: 80, protocol: HTTP, hostname: example.com}
    - {name: c, port: 443, protocol: TLS, tls: {mode: Passthrough}}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: HTTPRoute
metadata: {name: no-port}
spec:
  rules:
    - backendRefs: [{name: web}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: HTTPRoute
metadata: {name: unclean-path}
spec:
  rules:
    - matches: [{path: {value: /a//b}}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: HTTPRoute
metadata: {name: redirect-and-backend}
spec:
  rules:
    - filters: [{type: RequestRedirect, requestRedirect: {port: 443}}]
      backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: HTTPRoute
metadata: {name: sound}
spec:
  rules:
    - matches: [{path: {type: RegularExpression, value: a//b}}]
      backendRefs: [{group: example.com, kind: Bucket, name: web}]
---
apiVersion: traefik.containo.us/v1alpha1
kind: TraefikService
metadata: {name: negative}
spec:
  weighted:
    services: [{name: web, weight: -1}]
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata: {name: blanks}
spec:
  errors:
    status: [500 - 599]
