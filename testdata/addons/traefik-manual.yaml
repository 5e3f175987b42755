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
