apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata:
  name: database-1
addressType: IPv4
ports:
  - {name: sql, port: 5432}
endpoints:
  - addresses: [192.0.2.10] # the primary
    topology:
      kubernetes.io/hostname: node-a
      topology.kubernetes.io/zone: west-1
  - addresses: [192.0.2.11]
---
# v1 has no place for other topology keys.
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata:
  name: database-2
addressType: IPv4
endpoints:
  - addresses: [192.0.2.12]
    topology:
      example.com/rack: r7
