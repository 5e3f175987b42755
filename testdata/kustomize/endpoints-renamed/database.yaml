apiVersion: v1
kind: Endpoints
metadata:
  name: database
subsets:
  - addresses: [{ip: 192.0.2.10}]
