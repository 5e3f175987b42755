# args: --target 1.37 --unsafe-fixes
cluster:
  apiServer:
    extraArgs:
      feature-gates: [GangScheduling=true]
---
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
spec:
  kubeAPIServer:
    enableAdmissionPlugins: ["NodeRestriction,PodSecurityPolicy"]
---
machine:
  kubelet:
    extraConfig:
      kind: KubeletConfiguration
      featureGates: {EphemeralContainers: true}
---
cluster:
  apiServer:
    extraArgs:
      feature-gates:
        - EphemeralContainers=true,AllAlpha=false
        - EphemeralContainers=true
        - AllBeta=true
