apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
eventRecordQPS: 0
featureGates:
  # Both have long been on for everyone.
  CSIMigration: true
  SeccompDefault: true
  RotateKubeletServerCertificate: true # still a gate
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
mode: ipvs
udpIdleTimeout: 250ms
featureGates:
  EndpointSliceProxying: true
