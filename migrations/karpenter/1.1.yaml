product: karpenter
release: "1.1"
source: https://github.com/aws/karpenter-provider-aws/blob/v1.1.1/website/content/en/v1.0/upgrading/v1-migration.md

removed:
  - rule: karpenter/nodepool-v1beta1
    api: karpenter.sh/v1beta1
    kinds: [NodePool]
    deprecated: "1.0"
    to: karpenter.sh/v1
    unsafe: >-
      In v1 an expired node is drained without waiting for its replacement, and a change to expireAfter replaces
      nodes. Where nodeClassRef names no group or kind, the AWS provider's are written.
    required:
      - spec.disruption.consolidateAfter
      - spec.template
      - spec.template.spec
      - spec.template.spec.requirements
      - spec.template.spec.nodeClassRef
      - spec.template.spec.nodeClassRef.group
      - spec.template.spec.nodeClassRef.kind
      - spec.template.spec.nodeClassRef.name
    rewrite:
      - refuse: spec.template.spec.kubelet
        why: It moves to the EC2NodeClass, and pools with different kubelet settings need a class each.
      - refuse: spec.template.spec.nodeClassRef.kind
        except: [EC2NodeClass]
        why: This rewrite knows only the AWS provider. Write the node class's group in place of its apiVersion.
      - refuse: spec.template.spec.nodeClassRef.apiVersion
        except: [karpenter.k8s.aws/v1beta1, karpenter.k8s.aws/v1]
        why: This rewrite knows only the AWS provider. Write the node class's group in its place, and its kind.
      - refuse: spec.template.spec.resources.requests
        why: A NodePool takes no resource requests.
      - remove: spec.template.spec.resources
      - replace: spec.template.spec.nodeClassRef.apiVersion
        values:
          karpenter.k8s.aws/v1beta1: karpenter.k8s.aws
          karpenter.k8s.aws/v1: karpenter.k8s.aws
      - move: spec.template.spec.nodeClassRef.apiVersion
        to: spec.template.spec.nodeClassRef.group
      - require: spec.template.spec.nodeClassRef.group
        value: karpenter.k8s.aws
        before: name
      - require: spec.template.spec.nodeClassRef.kind
        value: EC2NodeClass
        before: name
      - move: spec.disruption.expireAfter
        to: spec.template.spec.expireAfter
      - replace: spec.disruption.consolidationPolicy
        values: {WhenUnderutilized: WhenEmptyOrUnderutilized}
      # WhenUnderutilized acted at once. An explicit Never stays, though the conversion webhook would make it 0s.
      - require: spec.disruption.consolidateAfter
        value: 0s
    example: |
      apiVersion: karpenter.sh/v1beta1
      kind: NodePool
      metadata:
        name: general
      spec:
        template:
          spec:
            nodeClassRef:
              apiVersion: karpenter.k8s.aws/v1beta1
              kind: EC2NodeClass
              name: general
            requirements:
              - key: kubernetes.io/arch
                operator: In
                values: [arm64]
        disruption:
          consolidationPolicy: WhenUnderutilized
          expireAfter: 168h

  - rule: karpenter/nodeclaim-v1beta1
    api: karpenter.sh/v1beta1
    kinds: [NodeClaim]
    deprecated: "1.0"
    to: karpenter.sh/v1
    manual: Karpenter makes these itself, one for each node, and their spec is immutable in v1. Delete the manifest.

  - rule: karpenter/ec2nodeclass-v1beta1
    api: karpenter.k8s.aws/v1beta1
    kinds: [EC2NodeClass]
    deprecated: "1.0"
    to: karpenter.k8s.aws/v1
    unsafe: >-
      The @latest alias replaces nodes whenever a new AMI comes out, as amiFamily alone did; consider pinning it. With
      AL2023, Karpenter's own node settings now win over userData, and the standard AMIs no longer count as fit for
      GPU instances.
    source: https://github.com/aws/karpenter-provider-aws/blob/v1.0.8/pkg/apis/v1/ec2nodeclass_conversion.go
    required: [spec.amiSelectorTerms, spec.securityGroupSelectorTerms, spec.subnetSelectorTerms]
    rewrite:
      - refuse: spec.amiFamily
        values: [Ubuntu]
        why: >-
          v1 has no Ubuntu family. Select the AMIs with amiSelectorTerms, use the AL2 family and write out
          blockDeviceMappings.
      - refuse: spec.amiSelectorTerms
        why: >-
          A class that selects its own AMIs keeps amiFamily and its terms. Change the apiVersion, and set
          metadataOptions.httpPutResponseHopLimit to 2 if it is unset and pods use instance metadata. With the Custom
          family, userData must also add the taint karpenter.sh/unregistered:NoExecute.
      - refuse: spec.amiFamily
        values: [Custom]
        why: This family has no alias. Select its AMIs with amiSelectorTerms.
      - refuse: spec.tags["eks:eks-cluster-name"]
        why: v1 reserves this tag; Karpenter sets it.
      # v1 requires selector terms. A family without any stands for its alias.
      - move: spec.amiFamily
        to: spec.amiSelectorTerms
        still-valid: true
      - replace: spec.amiSelectorTerms
        values:
          AL2: [{alias: al2@latest}]
          AL2023: [{alias: al2023@latest}]
          Bottlerocket: [{alias: bottlerocket@latest}]
          Windows2019: [{alias: windows2019@latest}]
          Windows2022: [{alias: windows2022@latest}]
      # v1's default of 1 cuts pods off from instance metadata.
      - default: spec.metadataOptions.httpPutResponseHopLimit
        value: 2
    example: |
      apiVersion: karpenter.k8s.aws/v1beta1
      kind: EC2NodeClass
      metadata:
        name: general
      spec:
        amiFamily: Bottlerocket
        role: shop-nodes
        subnetSelectorTerms:
          - tags:
              karpenter.sh/discovery: shop
        securityGroupSelectorTerms:
          - tags:
              karpenter.sh/discovery: shop
