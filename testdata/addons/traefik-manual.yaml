# args: --target 1.37 --target traefik=3.7 --deprecated --unsafe-fixes
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: redirect
spec:
  headers:
    sslRedirect: true
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: no-camera
spec:
  headers:
    featurePolicy: camera 'none'
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: temporary-redirect
spec:
  headers: {sslTemporaryRedirect: true}
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: one-host
spec:
  headers: {sslForceHost: true, sslHost: shop.example.com}
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: no-slash
spec:
  addPrefix: {prefix: api}
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: retry-fraction
spec:
  retry: {attempts: 3, initialInterval: 0.5s}
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: check-fraction
spec:
  circuitBreaker: {checkPeriod: 0.1s}
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: recovery-fraction
spec:
  circuitBreaker: {recoveryDuration: 1.5m}
---
apiVersion: traefik.containo.us/v1alpha1
kind: ServersTransport
metadata:
  name: dial-fraction
spec:
  forwardingTimeouts: {idleConnTimeout: 90s, dialTimeout: 2.5s}
