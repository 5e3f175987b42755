# args: --target 1.37 --target traefik=3.7 --deprecated --unsafe-fixes
apiVersion: traefik.containo.us/v1alpha1
kind: IngressRoute
metadata:
  name: shop
spec:
  entryPoints: [websecure] # TLS only
  routes:
    - kind: Rule
      match: Host(`shop.example.com`) && PathPrefix(`/api`)
      middlewares:
        - name: strip-api
      services:
        - {name: shop, port: 80}
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: strip-api
spec:
  stripPrefix:
    prefixes: [/api]
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: no-redirect
spec:
  headers:
    sslRedirect: false
    frameDeny: true
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: no-sniffing
spec:
  contentType:
    autoDetect: false
---
apiVersion: traefik.containo.us/v1alpha1
kind: TLSOption
metadata:
  name: modern
spec:
  minVersion: VersionTLS13
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: add-api
spec:
  addPrefix: {prefix: /api}
---
apiVersion: traefik.containo.us/v1alpha1
kind: ServersTransport
metadata:
  name: patient
spec:
  forwardingTimeouts: {dialTimeout: 2500ms}
