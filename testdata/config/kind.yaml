kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
featureGates:
  EphemeralContainers: true
  APIResponseCompression: false
nodes:
  - role: control-plane
    kubeadmConfigPatches:
      # Without a version, kind converts the map itself.
      - |
        kind: InitConfiguration
        nodeRegistration:
          kubeletExtraArgs:
            node-labels: ingress-ready=true
            feature-gates: CSIMigration=true
      # With an old one, kind skips the patch in silence.
      - |
        apiVersion: kubeadm.k8s.io/v1beta3
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
            audit-log-maxage: "30"
