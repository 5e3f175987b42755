# args: --target 1.37 --unsafe-fixes
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: cluster.example.com
spec:
  nonMasqueradeCIDR: 100.64.0.0/10 # kOps' own field, not the kubelet's flag
  kubeAPIServer:
    insecurePort: 0
    enableAdmissionPlugins: [NodeRestriction, PodSecurityPolicy]
  kubelet:
    anonymousAuth: false
    featureGates:
      CSIMigration: "true"
  cloudControllerManager:
    featureGates:
      CSIMigration: "true"
