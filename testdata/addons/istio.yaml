# args: --target 1.37 --target istio=1.30 --deprecated --unsafe-fixes
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  name: shop
spec:
  hosts: [shop] # inside the mesh only
  http:
    - route:
        - destination: {host: shop, subset: stable}
---
apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata:
  name: shop
spec:
  host: shop
  subsets:
    - name: stable
      labels: {track: stable}
---
apiVersion: security.istio.io/v1beta1
kind: AuthorizationPolicy
metadata:
  name: same-namespace
spec:
  rules:
    - from:
        - source: {namespaces: [shop]}
---
apiVersion: security.istio.io/v1beta1
kind: PeerAuthentication
metadata:
  name: default
spec:
  mtls: {mode: STRICT}
---
apiVersion: telemetry.istio.io/v1alpha1
kind: Telemetry
metadata:
  name: access-log
spec:
  accessLogging:
    - providers:
        - name: envoy
---
# EnvoyFilter and ProxyConfig have no v1.
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  name: shop
spec:
  workloadSelector:
    labels: {app: shop}
---
apiVersion: networking.istio.io/v1beta1
kind: ProxyConfig
metadata:
  name: shop
spec:
  concurrency: 2
