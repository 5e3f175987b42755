# args: --target 1.37 --target karpenter=1.14 --deprecated --unsafe-fixes
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: general
spec:
  providerRef: {name: general}
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: general
spec:
  subnetSelector: {karpenter.sh/discovery: shop}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: own-kubelet
spec:
  template:
    spec:
      kubelet: {maxPods: 40}
      nodeClassRef: {name: general}
      requirements: []
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: azure
spec:
  template:
    spec:
      nodeClassRef: {kind: AKSNodeClass, name: general}
      requirements: []
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: ubuntu
spec:
  amiFamily: Ubuntu
  role: shop-nodes
  subnetSelectorTerms:
    - tags: {karpenter.sh/discovery: shop}
  securityGroupSelectorTerms:
    - tags: {karpenter.sh/discovery: shop}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: own-ami
spec:
  amiFamily: AL2
  amiSelectorTerms:
    - name: shop-node-*
  role: shop-nodes
  subnetSelectorTerms:
    - tags: {karpenter.sh/discovery: shop}
  securityGroupSelectorTerms:
    - tags: {karpenter.sh/discovery: shop}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: reserved-tag
spec:
  amiFamily: AL2
  role: shop-nodes
  subnetSelectorTerms: [{id: subnet-0a1b}]
  securityGroupSelectorTerms: [{id: sg-0a1b}]
  tags:
    eks:eks-cluster-name: shop
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: requests
spec:
  template:
    spec:
      nodeClassRef: {name: general}
      requirements: []
      resources:
        requests: {cpu: "2"}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: other-provider-by-kind
spec:
  template:
    spec:
      nodeClassRef: {kind: KWOKNodeClass, name: general}
      requirements: []
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: other-provider-by-version
spec:
  template:
    spec:
      nodeClassRef: {apiVersion: karpenter.azure.com/v1alpha2, name: general}
      requirements: []
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: custom-with-no-amis
spec:
  amiFamily: Custom
  role: shop-nodes
  subnetSelectorTerms: [{id: subnet-0a1b}]
  securityGroupSelectorTerms: [{id: sg-0a1b}]
