version: v1alpha1
machine:
  type: controlplane
  kubelet:
    extraArgs:
      rotate-server-certificates: "true"
      feature-gates: GracefulNodeShutdown=true,CSIMigration=true
    extraConfig:
      maxPods: 200
      featureGates:
        SeccompDefault: true
cluster:
  apiServer:
    extraArgs:
      audit-log-maxage: "30" # days
      feature-gates: EphemeralContainers=true
