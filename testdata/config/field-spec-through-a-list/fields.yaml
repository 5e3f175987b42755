varReference:
  - kind: ResourceClaim
    path: spec/devices/requests/deviceClassName
