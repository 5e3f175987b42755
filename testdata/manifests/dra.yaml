# args: --target 1.37 --deprecated
apiVersion: resource.k8s.io/v1beta1
kind: DeviceClass
metadata:
  name: gpu
spec:
  selectors:
    - cel: {expression: device.driver == "gpu.example.com"}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaimTemplate
metadata:
  name: two-gpus
spec:
  spec:
    devices:
      requests:
        - name: training
          deviceClassName: gpu
          allocationMode: ExactCount
          count: 2 # one for each worker
        - name: any-size
          firstAvailable:
            - {name: large, deviceClassName: gpu}
---
apiVersion: resource.k8s.io/v1beta2
kind: ResourceClaim
metadata:
  name: one-gpu
spec:
  devices:
    requests:
      - name: inference
        exactly: {deviceClassName: gpu}
