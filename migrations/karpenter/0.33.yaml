product: karpenter
release: "0.33"
source: https://github.com/aws/karpenter-provider-aws/blob/v0.33.0/website/content/en/preview/upgrading/v1beta1-migration.md

removed:
  - rule: karpenter/provisioner
    api: karpenter.sh/v1alpha5
    kinds: [Provisioner]
    deprecated: "0.32"
    to: karpenter.sh/v1beta1
    to-kind: NodePool
    manual: >-
      A NodePool is a new object with nodes of its own. On 0.32, create it beside the Provisioner and drain the
      Provisioner's nodes.

  - rule: karpenter/machine
    api: karpenter.sh/v1alpha5
    kinds: [Machine]
    deprecated: "0.32"
    to: karpenter.sh/v1beta1
    to-kind: NodeClaim
    manual: Karpenter makes these itself, one for each node. Delete the manifest.

  - rule: karpenter/awsnodetemplate
    api: karpenter.k8s.aws/v1alpha1
    kinds: [AWSNodeTemplate]
    deprecated: "0.32"
    to: karpenter.k8s.aws/v1beta1
    to-kind: EC2NodeClass
    manual: >-
      An EC2NodeClass takes lists of selector terms, and needs a node role or instance profile, which the template may
      have had from the global settings.
