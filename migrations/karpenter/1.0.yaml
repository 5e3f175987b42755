# Late patches of 0.33 to 0.37 carry v1 too, for rolling back. Their earlier patches do not, so it counts from here.
product: karpenter
release: "1.0"
source: https://github.com/aws/karpenter-provider-aws/tree/v1.0.0/pkg/apis/crds

introduced:
  karpenter.sh/v1: [NodePool, NodeClaim]
  karpenter.k8s.aws/v1: [EC2NodeClass]
