# Releases are those of Karpenter's AWS provider.
product: karpenter
release: "0.32"
source: https://github.com/aws/karpenter-provider-aws/tree/v0.32.0/pkg/apis/crds

introduced:
  karpenter.sh/v1beta1: [NodePool, NodeClaim]
  karpenter.k8s.aws/v1beta1: [EC2NodeClass]
