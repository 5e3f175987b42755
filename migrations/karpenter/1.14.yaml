# The newest release checked. It serves every version that the earlier passes lead to.
product: karpenter
release: "1.14"
source: https://github.com/aws/karpenter-provider-aws/tree/v1.14.1/pkg/apis/crds
