# args: --target 1.34 --deprecated --unsafe-fixes
apiVersion: v1
kind: Endpoints
metadata:
  name: database
  namespace: shop
subsets:
  # The primary and its standby.
  - addresses:
      - ip: 192.0.2.10 # primary
        hostname: first
      - ip: 2001:DB8:0::10
    notReadyAddresses:
      - ip: 192.0.2.11
    ports:
      - {name: sql, port: 5432}
  - addresses: [{ip: 192.0.2.20}]
    ports: [{name: metrics, port: 9187, protocol: TCP}]
---
apiVersion: v1
kind: Endpoints
metadata:
  name: cache
subsets:
  - addresses:
      # In the east.
      - ip: 192.0.2.21 # first
        nodeName: east-1
    notReadyAddresses:
      - ip: 192.0.2.22
    ports:
      - port: 6379 # not the default
---
apiVersion: v1
kind: Endpoints
metadata:
  name: filled-by-an-operator
---
apiVersion: v1
kind: Endpoints
metadata:
  name: from-a-variable
subsets:
  - addresses: [{ip: "${ADDRESS}"}]
---
apiVersion: v1
kind: Endpoints
metadata:
  name: not-mirrored
  labels: {endpointslice.kubernetes.io/skip-mirror: "true"}
subsets:
  - addresses: [{ip: 192.0.2.30}]
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Endpoints
    metadata: {name: one-family}
    subsets:
      - addresses: [{ip: 192.0.2.40}]
  - apiVersion: v1
    kind: Endpoints
    metadata: {name: two-families}
    subsets:
      - addresses: [{ip: 192.0.2.50}, {ip: "2001:db8::50"}]
